from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from annotation.views.exporting import download
from modeling.taking.again import queue_repeat
from modeling.taking.files import CONTENT_TYPES, NAMES, run_file


class RunFileView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The name chooses the format, whatever `Accept` says."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        summary="Download a run's report, figures, predictions, tables or charts",
        parameters=[
            OpenApiParameter("name", location="path", enum=NAMES),
            OpenApiParameter("label", description="The key that a curve is for. By default the rarest."),
            OpenApiParameter("language", enum=["en", "ja"]),
        ],
        responses={(200, content_type): OpenApiTypes.BINARY for content_type in CONTENT_TYPES.values()},
    )
    def get(self, request: Request, slug: str, number: int, name: str) -> StreamingHttpResponse:
        run = get_object_or_404(access_project(request.user, slug, Role.RESEARCHER).runs, number=number)
        asked = request.query_params
        return download(run_file(run, name, asked.get("label", ""), asked.get("language", "")))


class AgainView(APIView):
    @extend_schema(
        summary="Make a run again from its frozen labels",
        description="Follow the job. Its `result` has the new `run`, `matched` and `removed_posts`.",
        request=None,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        run = get_object_or_404(access_project(request.user, slug, Role.RESEARCHER).runs, number=number)
        return Response(JobSerializer(queue_repeat(run, signed_in(request.user))).data, status=202)


urlpatterns = [
    path(
        "api/projects/<str:slug>/runs/<int:number>/files/<str:name>",
        RunFileView.as_view(),
        name="api-run-file",
    ),
    path("api/projects/<str:slug>/runs/<int:number>/again/", AgainView.as_view(), name="api-run-again"),
]
