"""The labels that a run gives reason to doubt."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from modeling.api.predictions import RUN, access_run


class SuspectSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="item.post.external_id")
    label = serializers.CharField(source="item.label.key", help_text="Its label today.")  # type: ignore[assignment]
    suggested = serializers.CharField(source="suggested.key")
    score = serializers.FloatField(help_text="Of `label`, from a model that had not learnt from the item.")
    suggested_score = serializers.FloatField()
    item = serializers.IntegerField(source="item.id")
    text = serializers.CharField(source="item.text")


class SuspectQuerySerializer(serializers.Serializer[Any]):
    page_size = serializers.IntegerField(default=100, min_value=1, max_value=1000)
    after = serializers.CharField(default="", allow_blank=True, help_text="The `next` of the page before.")


class SuspectPageSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="From this page on. It stops at 1,000.")
    next = serializers.CharField(allow_null=True, help_text="Give it as `after`.")
    results = SuspectSerializer(many=True, source="suspects")


class SuspectsView(APIView):
    @extend_schema(
        summary="Likely wrong labels, likeliest first",
        parameters=[SuspectQuerySerializer],
        responses=SuspectPageSerializer,
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        from modeling.suspects.listing import suspect_page
        from modeling.suspects.opinions import opinions_of

        run, asked = access_run(request, slug, number), SuspectQuerySerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        size, after = asked.validated_data["page_size"], asked.validated_data["after"]
        return Response(SuspectPageSerializer(suspect_page(run.project, opinions_of(run), size, after)).data)


urlpatterns = [path(RUN + "suspects/", SuspectsView.as_view(), name="api-suspects")]
