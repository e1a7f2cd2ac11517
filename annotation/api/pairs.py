import math
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.formats import limits
from annotation.models import Role
from annotation.pairs import MAX_PAIRS, MAX_REFERENCES, Draw, draw_pairs


class DrawSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(default=Draw.count, min_value=1, max_value=MAX_PAIRS)
    same_share = serializers.FloatField(
        default=Draw.same_share, min_value=0, max_value=1, help_text="The share of pairs by one author."
    )
    references = serializers.IntegerField(
        default=Draw.references, min_value=1, max_value=MAX_REFERENCES, help_text="Reference posts in a pair."
    )
    min_length = serializers.IntegerField(
        default=Draw.min_length, min_value=1, max_value=limits.CELL_CHARACTERS, help_text="In characters."
    )
    seed = serializers.IntegerField(default=Draw.seed)

    def validate_same_share(self, share: float) -> float:
        if math.isnan(share):
            raise serializers.ValidationError("Expected a number from 0 to 1.")
        return share


class DrawnSerializer(serializers.Serializer[Any]):
    items = serializers.ListField(child=serializers.IntegerField(), help_text="The new pairs.")


class DrawView(APIView):
    @extend_schema(
        summary="Draw author pairs from the project's posts",
        description="Adds every pair asked for to the queue, or answers 422 and adds none.",
        request=DrawSerializer,
        responses={201: DrawnSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        asked = DrawSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        return Response({"items": draw_pairs(project, Draw(**asked.validated_data))}, status=201)


urlpatterns = [path("api/projects/<str:slug>/pairs/", DrawView.as_view(), name="api-draw-pairs")]
