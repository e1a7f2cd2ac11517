from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.jobs import JobSerializer
from annotation.formats.reading import FORMATS
from annotation.formats.table import Options
from annotation.importing import Order, preview, queue_import, uploads
from annotation.models import Role
from annotation.wording import say


@extend_schema_field(OpenApiTypes.STR)
class NamesField(serializers.JSONField):
    """A JSON object of strings, sent as one part of a form."""

    def to_internal_value(self, data: Any) -> Any:
        names = super().to_internal_value(data)
        if not isinstance(names, dict):
            raise serializers.ValidationError("Expected a JSON object.")
        text = serializers.CharField(allow_blank=True, trim_whitespace=False)
        return {text.run_validation(name): text.run_validation(value) for name, value in names.items()}


class ImportSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), help_text="Repeat it for several files."
    )
    preview = serializers.BooleanField(default=False, help_text="Only say what the import would do.")
    columns = NamesField(default=dict, help_text='Role to column, as JSON: {"text": "本文", "id": ""}')
    encoding = serializers.CharField(default="", help_text="Detected unless given.")
    format = serializers.ChoiceField(list(FORMATS), required=False, help_text="Else from the file's name.")
    header = serializers.BooleanField(default=None, allow_null=True, help_text="Guessed unless given.")
    sheet = serializers.CharField(default="", help_text="The one Excel sheet to read.")
    label_map = NamesField(default=dict, help_text='A file\'s label to a key, as JSON: {"1": "harmful"}')
    add_labels = serializers.BooleanField(default=False, help_text="Add the labels that the project lacks.")
    keep_both = serializers.BooleanField(default=False, help_text="Import a row whose id has another text.")
    replace_labels = serializers.BooleanField(default=False, help_text="Replace labels that differ.")

    def order(self) -> Order:
        given = self.validated_data
        options = Options(
            given.get("format", ""), given["encoding"], given["sheet"], given["header"], given["columns"]
        )
        choices = {name: given[name] for name in ("keep_both", "replace_labels", "label_map", "add_labels")}
        return Order(uploads.keep(given["file"], options), **choices)


class ImportView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Import files",
        description="Answers with a job to follow. Once it is done, its `result` is the import's summary.",
        request=ImportSerializer,
        responses={
            202: JobSerializer,
            200: OpenApiResponse(OpenApiTypes.OBJECT, "With `preview`: the summary."),
        },
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        serializer = ImportSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        order = serializer.order()
        if not serializer.validated_data["preview"]:
            return Response(
                JobSerializer(queue_import(project, order, signed_in(request.user))).data, status=202
            )
        try:
            found = preview(project, order)
        finally:
            uploads.discard(order.files)
        if problems := [f"{file.file.name}: {say(file.problem)}" for file in found.files if file.problem]:
            return Response({"detail": " ".join(problems)}, status=422)
        return Response(found.summary.to_json())


urlpatterns = [path("api/projects/<str:slug>/imports/", ImportView.as_view(), name="api-imports")]
