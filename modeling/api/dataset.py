from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.access import access_project
from annotation.api.exports import ExportView
from annotation.models import Role
from annotation.views.exporting import download
from modeling.dataset.archive import CONTENT_TYPE, MAX_SEED, export_dataset


class DatasetQuery(serializers.Serializer[Any]):
    real_names = serializers.BooleanField(default=False, help_text="Instead of pseudonyms.")
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)
    language = serializers.ChoiceField(["en", "ja"], default="en", help_text="Of the data sheet.")


class DatasetView(ExportView):
    @extend_schema(
        summary="Export train and test files with a data sheet",
        parameters=[DatasetQuery],
        responses={(200, CONTENT_TYPE): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        project = access_project(request.user, slug, Role.RESEARCHER)
        query = DatasetQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        return download(export_dataset(project, not asked["real_names"], asked["seed"], asked["language"]))


urlpatterns = [path("api/projects/<str:slug>/export/dataset/", DatasetView.as_view(), name="api-dataset")]
