from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.gold import GoldScoreSerializer
from annotation.api.jobs import JobSerializer
from annotation.deciding.aside import set_aside
from annotation.models import Role
from annotation.people.annotator_table import annotator_table, reach_of


class AnnotatorWorkSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="annotator.id")
    name = serializers.CharField(source="annotator.name")
    set_aside = serializers.BooleanField(source="annotator.set_aside")
    labels = serializers.IntegerField()
    seconds = serializers.FloatField(allow_null=True, help_text="The median time for a label, of late.")
    checks = GoldScoreSerializer()
    practice = GoldScoreSerializer()


class ReachSerializer(serializers.Serializer[Any]):
    labels = serializers.IntegerField()
    final_labels = serializers.IntegerField(help_text="Final labels that would be counted again.")
    alone = serializers.IntegerField(help_text="Of those, the ones with nobody else's vote.")
    undecided = serializers.IntegerField(help_text="Their items with no final label.")
    fixed = serializers.IntegerField(help_text="Rulings and imported labels, which stay.")


class AsideSerializer(serializers.Serializer[Any]):
    set_aside = serializers.BooleanField()
    job = JobSerializer(read_only=True, allow_null=True, help_text="Where many items are counted again.")


class AnnotatorsView(APIView):
    @extend_schema(
        summary="Each person's count, pace and accuracy", responses=AnnotatorWorkSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.OWNER)
        return Response(AnnotatorWorkSerializer(annotator_table(project), many=True).data)


class AsideView(APIView):
    @extend_schema(summary="What setting a person aside, or back, would touch", responses=ReachSerializer)
    def get(self, request: Request, slug: str, annotator_id: int) -> Response:
        project = access_project(request.user, slug, Role.OWNER)
        annotator = get_object_or_404(project.annotators, id=annotator_id)
        return Response(ReachSerializer(reach_of(project, annotator)).data)

    @extend_schema(
        summary="Set a person's labels aside, or bring them back",
        request=AsideSerializer,
        responses=AsideSerializer,
    )
    def put(self, request: Request, slug: str, annotator_id: int) -> Response:
        project = access_project(request.user, slug, Role.OWNER)
        annotator = get_object_or_404(project.annotators, id=annotator_id)
        form = AsideSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        job = set_aside(annotator, form.validated_data["set_aside"], signed_in(request.user))
        return Response(AsideSerializer({"set_aside": annotator.set_aside, "job": job}).data)


urlpatterns = [
    path("api/projects/<str:slug>/annotators/", AnnotatorsView.as_view(), name="api-annotators"),
    path(
        "api/projects/<str:slug>/annotators/<int:annotator_id>/aside/",
        AsideView.as_view(),
        name="api-annotator-aside",
    ),
]
