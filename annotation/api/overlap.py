"""Overlap, consensus and blindness."""

from dataclasses import asdict, replace
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.deciding.overlap import MAX_ANNOTATIONS_PER_ITEM, MAX_EXTRA, Overlap, set_overlap
from annotation.deciding.resettling import unfinished_resettling
from annotation.models import Project, Role


class OverlapSerializer(serializers.Serializer[Any]):
    annotations_per_item = serializers.IntegerField(min_value=1, max_value=MAX_ANNOTATIONS_PER_ITEM)
    overlap_percent = serializers.IntegerField(
        min_value=1, max_value=100, help_text="The share of the items that get that many. The others get one."
    )
    extra_annotations = serializers.IntegerField(
        min_value=0,
        max_value=MAX_EXTRA,
        help_text="How many more people a disagreement or a flag may call in.",
    )
    consensus = serializers.ChoiceField(Project.Consensus.values)
    shows_suggestions = serializers.BooleanField()
    shows_votes = serializers.BooleanField()
    job = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="While items are being updated."
    )


class OverlapView(APIView):
    @extend_schema(summary="The overlap and consensus settings", responses=OverlapSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return _settings(access_project(request.user, slug, Role.RESEARCHER))

    @extend_schema(
        summary="Change them, and update the items", request=OverlapSerializer, responses=OverlapSerializer
    )
    def patch(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        form = OverlapSerializer(data=request.data, partial=True)
        form.is_valid(raise_exception=True)
        set_overlap(project, replace(Overlap.of(project), **form.validated_data), signed_in(request.user))
        return _settings(project)


def _settings(project: Project) -> Response:
    job = unfinished_resettling(project)
    return Response({**asdict(Overlap.of(project)), "job": job and job.id})


urlpatterns = [path("api/projects/<str:slug>/overlap/", OverlapView.as_view(), name="api-overlap")]
