"""What a moderator calls: the next submitted posts, rulings on them, and undo."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.fields import IdField
from annotation.deciding.reviewing import MAX_PASSED
from annotation.labels import named_label
from annotation.messages import Refusal
from annotation.models import Role
from modeling.api.submissions import FeedEventSerializer, LabelledSpanSerializer
from modeling.moderation import queue
from modeling.moderation.feed import payload
from modeling.moderation.parts import MAX_PARTS
from modeling.moderation.ruling import Action, Given, rule_on_submission, undo_moderation
from modeling.serving.choices import require_filter


class ModerationQuerySerializer(serializers.Serializer[Any]):
    only = serializers.RegexField(f"^({'|'.join(queue.REASONS)})$", default="")
    passed = serializers.ListField(
        child=IdField(), max_length=MAX_PASSED, default=list, help_text="Submissions to leave to others."
    )
    closing = serializers.BooleanField(default=False, help_text="Give back all that you hold.")


class SubmittedPartSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    suspect = serializers.BooleanField(help_text="The filter gave it a held label.")
    on_restore = serializers.CharField(source="on_restore.key", allow_null=True)
    on_delete = serializers.CharField(source="on_delete.key", allow_null=True)


class ModerationCaseSerializer(serializers.Serializer[Any]):
    submission = serializers.IntegerField(source="submission.id")
    id = serializers.CharField(source="submission.post.external_id")
    thread = serializers.CharField(source="submission.post.thread")
    author = serializers.CharField(source="submission.post.author")
    revision = serializers.IntegerField(source="submission.revision")
    edited = serializers.BooleanField(help_text="The forum has sent another text for this post since.")
    submitted = serializers.DateTimeField(source="submission.created")
    reason = serializers.CharField(help_text=f"One of {', '.join(queue.REASONS)}.")
    text = serializers.CharField(source="submission.post.text")
    before = serializers.CharField()
    after = serializers.CharField()
    answer = serializers.DictField(help_text="What the filter answered.")
    parts = SubmittedPartSerializer(
        many=True, help_text="The post or its sentences, and each action's label."
    )


class ModerationQueueSerializer(serializers.Serializer[Any]):
    waiting = serializers.DictField(child=serializers.IntegerField(), help_text="By reason.")
    cases = ModerationCaseSerializer(many=True)


class ModerationRulingSerializer(serializers.Serializer[Any]):
    action = serializers.RegexField(f"^({'|'.join(Action.values)})$")
    label = serializers.CharField(  # type: ignore[assignment]
        required=False, help_text="In place of the action's own, for the post or its suspect sentences."
    )
    labels = serializers.ListField(
        child=LabelledSpanSerializer(),
        max_length=MAX_PARTS,
        required=False,
        help_text="Exactly these parts are labelled; none, if it is empty.",
    )


class FeedCursorSerializer(serializers.Serializer[Any]):
    cursor = IdField(help_text="The ruling's.")


class ModerationQueueView(APIView):
    @extend_schema(
        summary="Get the next submitted posts to rule on",
        request=ModerationQuerySerializer,
        responses=ModerationQueueSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        require_filter(project)
        asked = ModerationQuerySerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        cases = queue.draw_submissions(project, signed_in(request.user), **asked.validated_data)
        return Response(
            ModerationQueueSerializer({"waiting": queue.waiting_counts(project), "cases": cases}).data
        )


class ModerationRulingView(APIView):
    @extend_schema(
        summary="Restore or delete a submitted post",
        request=ModerationRulingSerializer,
        responses=FeedEventSerializer,
    )
    def post(self, request: Request, slug: str, submission_id: int) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        form = ModerationRulingSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        asked, labels = form.validated_data, list(project.labels.listed())
        given: Given = named_label(labels, asked["label"]) if "label" in asked else None
        if "labels" in asked:
            if given:
                raise Refusal("Give either “label” or “labels”.")
            given = {
                (each["start"], each["end"]): named_label(labels, each["label"]) for each in asked["labels"]
            }
        by = signed_in(request.user)
        return Response(payload(rule_on_submission(project, submission_id, asked["action"], given, by)))


class UndoModerationView(APIView):
    @extend_schema(
        summary="Undo the ruling on a submitted post",
        request=FeedCursorSerializer,
        responses=FeedEventSerializer,
    )
    def post(self, request: Request, slug: str, submission_id: int) -> Response:
        project = access_project(request.user, slug, Role.REVIEWER)
        form = FeedCursorSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        cursor, by = form.validated_data["cursor"], signed_in(request.user)
        return Response(payload(undo_moderation(project, submission_id, cursor, by)))


RULING = "api/projects/<str:slug>/submissions/<int:submission_id>/ruling/"
urlpatterns = [
    path("api/projects/<str:slug>/moderation/", ModerationQueueView.as_view(), name="api-moderation-queue"),
    path(RULING, ModerationRulingView.as_view(), name="api-moderation-ruling"),
    path(RULING + "undo/", UndoModerationView.as_view(), name="api-undo-moderation"),
]
