from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.models import Role
from modeling.api.runs import RunSerializer
from modeling.runs.activation import active_run
from modeling.travel.loading import load_upload
from modeling.views.model_files import attachment


class ModelUploadSerializer(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True)


class ModelsView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Load a model file as a new run",
        description="Its `figures` are null; `report.elsewhere` has those measured where it was trained. "
        "It becomes active if the project has no active model. A damaged file, or labels that differ: 422.",
        request=ModelUploadSerializer,
        responses={201: RunSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        upload = ModelUploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        run = load_upload(project, upload.validated_data["file"], signed_in(request.user))
        return Response(RunSerializer(run, context={"active": active_run(project)}).data, status=201)


class ModelFileView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The file comes whatever `Accept` says."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        summary="Download a run's model as one file",
        description="It holds traces of the training text. A model of authors: 422.",
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, number: int) -> FileResponse:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return attachment(get_object_or_404(project.runs, number=number))


urlpatterns = [
    path("api/projects/<str:slug>/models/", ModelsView.as_view(), name="api-models"),
    path("api/projects/<str:slug>/models/<int:number>/", ModelFileView.as_view(), name="api-model-file"),
]
