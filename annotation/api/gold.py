from collections.abc import Collection
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.deciding import gold
from annotation.deciding.gold_results import GoldResult, gold_results
from annotation.models import Item, Project, Role


class GoldScoreSerializer(serializers.Serializer[Any]):
    right = serializers.IntegerField()
    answered = serializers.IntegerField()
    accuracy = serializers.FloatField(allow_null=True)
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="95%.")


class GoldItemSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(source="gold.item_id")
    id = serializers.CharField(source="gold.item.post.external_id", help_text="The post's imported id.")
    text = serializers.CharField(source="gold.item.text")
    label = serializers.CharField(source="gold.item.label.key", allow_null=True)  # type: ignore[assignment]
    practice = serializers.BooleanField(source="gold.practice")
    explanation = serializers.CharField(source="gold.explanation")
    score = GoldScoreSerializer()
    given = serializers.SerializerMethodField(help_text="By label, who gave it.")
    doubtful = serializers.BooleanField(help_text="Three or more answered, and at most half rightly.")

    def get_given(self, result: GoldResult) -> dict[str, list[str]]:
        return {label.key: names for label, names in result.given}


class GoldSettingsSerializer(serializers.Serializer[Any]):
    check_every = serializers.IntegerField(help_text="About one item in this many is a check. 0: none.")


class GoldListSerializer(GoldSettingsSerializer):
    items = GoldItemSerializer(many=True)


class GoldChoiceSerializer(serializers.Serializer[Any]):
    practice = serializers.BooleanField(default=False, help_text="Otherwise a hidden check.")
    explanation = serializers.CharField(default="", allow_blank=True, help_text="Shown after practice.")


class GoldSampleSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=gold.MAX_SAMPLE)
    practice = serializers.BooleanField(default=False)


def _listed(project: Project, item_ids: Collection[int] | None = None) -> Any:
    found = {"check_every": project.check_every, "items": gold_results(project, item_ids)}
    return GoldListSerializer(found).data


class GoldListView(APIView):
    @extend_schema(
        summary="The gold items, and how people did on each",
        operation_id="gold_list",
        responses=GoldListSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(_listed(access_project(request.user, slug, Role.RESEARCHER)))

    @extend_schema(
        summary="Set how often a check comes",
        request=GoldSettingsSerializer,
        responses=GoldSettingsSerializer,
    )
    def patch(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        form = GoldSettingsSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        gold.set_check_every(project, form.validated_data["check_every"])
        return Response(GoldSettingsSerializer(project).data)

    @extend_schema(
        summary="Make a sample of agreed items gold",
        request=GoldSampleSerializer,
        responses={201: GoldListSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        form = GoldSampleSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        added = gold.sample_gold(project, by=signed_in(request.user), **form.validated_data)
        return Response(_listed(project, [each.item_id for each in added]), status=201)


class GoldItemView(APIView):
    @extend_schema(
        summary="Make an item gold, or edit it", request=GoldChoiceSerializer, responses=GoldItemSerializer
    )
    def put(self, request: Request, slug: str, item_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        item = get_object_or_404(Item.objects.of(project), id=item_id)
        form = GoldChoiceSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        gold.make_gold(project, item, signed_in(request.user), **form.validated_data)
        return Response(GoldItemSerializer(gold_results(project, [item.id])[0]).data)

    @extend_schema(summary="Remove an item from the gold items", responses={204: None})
    def delete(self, request: Request, slug: str, item_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        gold.remove_gold(get_object_or_404(project.gold, item__id=item_id))
        return Response(status=204)


urlpatterns = [
    path("api/projects/<str:slug>/gold/", GoldListView.as_view(), name="api-gold"),
    path("api/projects/<str:slug>/gold/<int:item_id>/", GoldItemView.as_view(), name="api-gold-item"),
]
