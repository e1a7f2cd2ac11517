from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.exporting import CONTENTS, export
from annotation.formats.writing import WRITERS
from annotation.models import Role
from annotation.views.exporting import download


class ExportQuery(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(WRITERS), default="jsonl")
    content = serializers.ChoiceField(
        CONTENTS, default="labels", help_text="Final labels, or every annotation."
    )
    labelled = serializers.BooleanField(default=False, help_text="Leave out unlabelled posts.")
    pseudonyms = serializers.BooleanField(default=False, help_text="Replace annotators' and posters' names.")


class ExportView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`format` chooses the file, so `Accept: text/csv` must not be turned away."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        summary="Export posts and labels",
        parameters=[ExportQuery],
        responses={(200, writer.content_type): OpenApiTypes.BINARY for writer in WRITERS.values()},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        project = access_project(request.user, slug, Role.RESEARCHER)
        query = ExportQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        return download(export(project, **query.validated_data))


urlpatterns = [path("api/projects/<str:slug>/export/", ExportView.as_view(), name="api-export")]
