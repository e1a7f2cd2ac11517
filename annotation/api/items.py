"""Reading items, and ruling on their final labels."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation import browsing
from annotation.access import access_project, signed_in
from annotation.deciding.consensus import rule, withdraw_ruling
from annotation.labels import named_label
from annotation.models import Item, Project, Role


class FilterSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=browsing.MAX_SEARCH_LENGTH,
        help_text="Words to find, or an id.",
    )
    label = serializers.CharField(default="", allow_blank=True)  # type: ignore[assignment]
    annotator = serializers.CharField(default="", allow_blank=True)
    state = serializers.ChoiceField(browsing.State.values, default="", allow_blank=True)

    def filters(self, project: Project) -> browsing.Filters:
        self.is_valid(raise_exception=True)
        chosen = self.validated_data
        label = named_label(project.labels.listed(), chosen["label"]) if chosen["label"] else None
        return browsing.Filters(chosen["q"], label, chosen["annotator"], chosen["state"])


class ItemQuerySerializer(FilterSerializer):
    offset = serializers.IntegerField(default=0, min_value=0, max_value=10**10)
    limit = serializers.IntegerField(default=browsing.PAGE_SIZE, min_value=1, max_value=1000)


class AnnotationSerializer(serializers.Serializer[Any]):
    annotator = serializers.CharField(source="annotator.name")
    label = serializers.CharField(source="label.key", allow_null=True)  # type: ignore[assignment]
    detail = serializers.CharField()
    skipped = serializers.BooleanField()
    flagged = serializers.BooleanField()
    note = serializers.CharField()


ANNOTATION = AnnotationSerializer()


class ItemSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(help_text="Miwake's number for the item.")
    id = serializers.CharField(allow_null=True, help_text="The post's imported id.")
    text = serializers.CharField()
    references = serializers.ListField(child=serializers.CharField())
    start = serializers.IntegerField(allow_null=True)
    end = serializers.IntegerField(allow_null=True)
    title = serializers.CharField(allow_null=True)
    number = serializers.IntegerField(allow_null=True)
    label = serializers.CharField(  # type: ignore[assignment]
        allow_null=True, help_text="The final label. Always null for annotators."
    )
    detail = serializers.CharField(help_text="The final label's kind of sarcasm.")
    origin = serializers.CharField(help_text="Of the final label: consensus, imported, ruling, rule or copy.")
    annotations = AnnotationSerializer(many=True)

    def to_representation(self, row: browsing.Row) -> dict[str, Any]:
        """Going through the fields one by one would take as long as finding the rows."""
        item, post = row.item, row.source
        return {
            "item": item.id,
            "id": post and post.external_id,
            "text": item.text,
            "references": row.references,
            "start": item.start,
            "end": item.end,
            "title": post and post.title,
            "number": post and post.number,
            "label": row.final and row.final.key,
            "detail": row.detail,
            "origin": row.origin,
            "annotations": [ANNOTATION.to_representation(each) for each in row.annotations],
        }


class ItemPageSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    results = ItemSerializer(many=True)


class RulingSerializer(serializers.Serializer[Any]):
    label = serializers.CharField(help_text="A label's key or name.")  # type: ignore[assignment]
    detail = serializers.CharField(default="", allow_blank=True, help_text="The kind of sarcasm.")


class ItemsView(APIView):
    @extend_schema(
        summary="Search and filter items", parameters=[ItemQuerySerializer], responses=ItemPageSerializer
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.ANNOTATOR)
        user = signed_in(request.user)
        form = ItemQuerySerializer(data=request.query_params)
        filters = form.filters(project)
        offset, limit = form.validated_data["offset"], form.validated_data["limit"]
        rows, total = browsing.page_of(project, user, filters, offset, limit)
        return Response(ItemPageSerializer({"count": total, "results": rows}).data)


class FinalLabelView(APIView):
    @extend_schema(summary="Set an item's final label", request=RulingSerializer, responses=ItemSerializer)
    def put(self, request: Request, slug: str, item_id: int) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        user = signed_in(request.user)
        item = get_object_or_404(Item.objects.of(project), id=item_id)
        form = RulingSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        label = named_label(project.labels.listed(), form.validated_data["label"])
        rule(project, item, label, user, form.validated_data["detail"])
        return Response(ItemSerializer(browsing.rows(project, user, [item.id])[0]).data)

    @extend_schema(summary="Clear a ruling or an imported label", responses={200: ItemSerializer})
    def delete(self, request: Request, slug: str, item_id: int) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        user = signed_in(request.user)
        withdraw_ruling(project, get_object_or_404(Item.objects.of(project), id=item_id), user)
        return Response(ItemSerializer(browsing.rows(project, user, [item_id])[0]).data)


urlpatterns = [
    path("api/projects/<str:slug>/items/", ItemsView.as_view(), name="api-items"),
    path(
        "api/projects/<str:slug>/items/<int:item_id>/label/", FinalLabelView.as_view(), name="api-final-label"
    ),
]
