"""Projects, their labels and their guidelines."""

from dataclasses import fields, replace
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, project_creator, projects_of, signed_in
from annotation.api.fields import IdField
from annotation.guidelines import guideline_text, publish_guidelines
from annotation.labels import (
    COLOUR,
    MAX_LABELS,
    LabelDetails,
    add_label,
    edit_label,
    merge_label,
    set_retired,
)
from annotation.locking import locked
from annotation.models import Label, Project, Role
from annotation.projects import create_project
from annotation.tasks import TASKS


class LabelSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    key = serializers.CharField()
    name_ja = serializers.CharField(required=False)
    name_en = serializers.CharField(required=False)
    colour = serializers.RegexField(COLOUR, required=False)
    hotkey = serializers.CharField(max_length=1, required=False, allow_blank=True)
    trains = serializers.BooleanField(required=False)
    harmful = serializers.BooleanField(
        required=False, help_text="It marks abuse. By default its key decides."
    )
    retired = serializers.BooleanField(read_only=True)


class LabelChangeSerializer(LabelSerializer):
    retired = serializers.BooleanField(required=False)
    merge_into = IdField(required=False, help_text="Move this label's items to the label with this id.")


class ProjectSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(read_only=True)
    name = serializers.CharField()
    task = serializers.ChoiceField(list(TASKS), default="custom")
    labels = serializers.ListField(
        child=serializers.CharField(), max_length=MAX_LABELS, default=list, write_only=True
    )
    role = serializers.SerializerMethodField()
    annotations_per_item = serializers.IntegerField(read_only=True)
    item_count = serializers.IntegerField(read_only=True)
    waiting_count = serializers.IntegerField(read_only=True)

    def get_role(self, project: Project) -> str:
        return Role(project.role).name.lower()


class GuidelinesSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(read_only=True)
    text = serializers.CharField(allow_blank=True)


class ProjectsView(APIView):
    @extend_schema(
        summary="Your projects", operation_id="projects_list", responses=ProjectSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        return Response(ProjectSerializer(projects_of(request.user).order_by("id"), many=True).data)

    @extend_schema(summary="Create a project", request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        user = project_creator(request.user)
        form = ProjectSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        return Response(ProjectSerializer(create_project(by=user, **form.validated_data)).data, status=201)


class ProjectView(APIView):
    @extend_schema(summary="A project and its progress", responses=ProjectSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSerializer(access_project(request.user, slug, Role.ANNOTATOR)).data)


class LabelsView(APIView):
    @extend_schema(summary="The project's labels", responses=LabelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.ANNOTATOR)
        return Response(LabelSerializer(project.labels.listed(), many=True).data)

    @extend_schema(summary="Add a label", request=LabelSerializer, responses={201: LabelSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        form = LabelSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        return Response(
            LabelSerializer(add_label(project, LabelDetails(**form.validated_data))).data, status=201
        )


class LabelView(APIView):
    @extend_schema(
        summary="Rename, retire or merge a label", request=LabelChangeSerializer, responses=LabelSerializer
    )
    def patch(self, request: Request, slug: str, label_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        label = get_object_or_404(project.labels.listed(), id=label_id)
        form = LabelChangeSerializer(data=request.data, partial=True)
        form.is_valid(raise_exception=True)
        changes = form.validated_data
        retired, merge_into = changes.pop("retired", None), changes.pop("merge_into", None)
        with locked(project):
            edit_label(label, replace(_details(label), **changes))
            if retired is not None:
                set_retired(label, retired)
            if merge_into:
                merge_label(label, get_object_or_404(project.labels, id=merge_into), signed_in(request.user))
        return Response(LabelSerializer(label.merged_into or label).data)


class GuidelinesView(APIView):
    @extend_schema(summary="The current guidelines", responses=GuidelinesSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return _guidelines(access_project(request.user, slug, Role.ANNOTATOR))

    @extend_schema(
        summary="Publish a new version", request=GuidelinesSerializer, responses=GuidelinesSerializer
    )
    def put(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        form = GuidelinesSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        publish_guidelines(project, form.validated_data["text"], signed_in(request.user))
        return _guidelines(project)


def _details(label: Label) -> LabelDetails:
    return LabelDetails(**{field.name: getattr(label, field.name) for field in fields(LabelDetails)})


def _guidelines(project: Project) -> Response:
    return Response(
        {"version": project.guideline_version, "text": guideline_text(project, project.guideline_version)}
    )


urlpatterns = [
    path("api/projects/", ProjectsView.as_view(), name="api-projects"),
    path("api/projects/<str:slug>/", ProjectView.as_view(), name="api-project"),
    path("api/projects/<str:slug>/labels/", LabelsView.as_view(), name="api-labels"),
    path("api/projects/<str:slug>/labels/<int:label_id>/", LabelView.as_view(), name="api-label"),
    path("api/projects/<str:slug>/guidelines/", GuidelinesView.as_view(), name="api-guidelines"),
]
