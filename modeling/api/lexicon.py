from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.models import Role
from annotation.views.exporting import download
from annotation.wording import say
from modeling.sarcasm import lexicons
from modeling.text.lexicon_files import MAX_CHARACTERS, NAMES, Entry

SIGNS = {name: sign for sign, name in NAMES.items()}


class LexiconSettingsSerializer(serializers.Serializer[Any]):
    starter = serializers.BooleanField(
        help_text="Whether the starter lexicon stands under the project's own."
    )


class ExpressionQuery(serializers.Serializer[Any]):
    expression = serializers.CharField(max_length=MAX_CHARACTERS)


class LexiconEntrySerializer(ExpressionQuery):
    polarity = serializers.ChoiceField(list(SIGNS))
    note = serializers.CharField(max_length=MAX_CHARACTERS, allow_blank=True, default="")
    starter = serializers.BooleanField(read_only=True)


class LexiconQuery(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=MAX_CHARACTERS, allow_blank=True, required=False)
    polarity = serializers.ChoiceField(list(SIGNS), required=False)
    source = serializers.ChoiceField(["project", "starter"], required=False)  # type: ignore[assignment]


class LexiconUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class BadLineSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    cause = serializers.CharField()
    excerpt = serializers.CharField()


class EntryPages(PageNumberPagination):
    page_size = 500


class LexiconView(APIView):
    @extend_schema(summary="Whether the starter lexicon is in use", responses=LexiconSettingsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response({"starter": lexicons.uses_starter(project)})

    @extend_schema(
        summary="Use or leave out the starter lexicon",
        request=LexiconSettingsSerializer,
        responses=LexiconSettingsSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        given = _valid(LexiconSettingsSerializer(data=request.data))
        lexicons.use_starter(project, given["starter"])
        return Response(given)


class EntriesView(APIView):
    pagination_class = EntryPages

    @extend_schema(
        summary="Search the lexicon", parameters=[LexiconQuery], responses=LexiconEntrySerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        found: Any = lexicons.search(project, **_valid(LexiconQuery(data=request.query_params)))
        pages = EntryPages()
        page: list[Entry] = pages.paginate_queryset(found, request) or []
        return pages.get_paginated_response([_shown(entry) for entry in page])

    @extend_schema(
        summary="Add or change an entry", request=LexiconEntrySerializer, responses=LexiconEntrySerializer
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        given = _valid(LexiconEntrySerializer(data=request.data))
        entry = lexicons.set_entry(project, given["expression"], SIGNS[given["polarity"]], given["note"])
        return Response(_shown(entry))

    @extend_schema(
        summary="Remove an entry",
        description="A starter entry becomes a neutral one of the project's; removing that brings it back.",
        parameters=[ExpressionQuery],
        responses={204: None},
    )
    def delete(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        lexicons.remove_entry(project, **_valid(ExpressionQuery(data=request.query_params)))
        return Response(status=204)


class UploadView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Upload a lexicon",
        description="Miwake's own format, or either file of the Tohoku dictionary.",
        request=LexiconUploadSerializer,
        responses=inline_serializer(
            "LexiconUploaded",
            {"entries": serializers.IntegerField(), "bad_lines": BadLineSerializer(many=True)},
        ),
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        count, bad = lexicons.upload(project, **_valid(LexiconUploadSerializer(data=request.data)))
        lines = [{"line": row.line, "cause": say(row.cause), "excerpt": row.excerpt} for row in bad]
        return Response({"entries": count, "bad_lines": lines})


class ExportView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`Accept: text/csv` must not be turned away."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        summary="Export the lexicon",
        parameters=[LexiconQuery],
        responses={(200, "text/csv"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        project = access_project(request.user, slug, Role.RESEARCHER)
        found = lexicons.search(project, **_valid(LexiconQuery(data=request.query_params)))
        return download(lexicons.export(project, found))


def _valid(given: serializers.Serializer[Any]) -> dict[str, Any]:
    given.is_valid(raise_exception=True)
    return given.validated_data


def _shown(entry: Entry) -> dict[str, Any]:
    polarity = NAMES[entry.polarity]
    return {
        "expression": entry.expression,
        "polarity": polarity,
        "note": entry.note,
        "starter": entry.starter,
    }


urlpatterns = [
    path("api/projects/<str:slug>/lexicon/", LexiconView.as_view(), name="api-lexicon"),
    path("api/projects/<str:slug>/lexicon/entries/", EntriesView.as_view(), name="api-lexicon-entries"),
    path("api/projects/<str:slug>/lexicon/upload/", UploadView.as_view(), name="api-lexicon-upload"),
    path("api/projects/<str:slug>/lexicon/export/", ExportView.as_view(), name="api-lexicon-export"),
]
