from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from modeling import word_lists

ItemCount = inline_serializer("ItemCount", {"items": serializers.IntegerField()})


class WordListSerializer(serializers.Serializer[Any]):
    words = serializers.ListField(
        child=serializers.CharField(allow_blank=True), max_length=word_lists.MAX_WORDS
    )


class TallySerializer(serializers.Serializer[Any]):
    matched = serializers.IntegerField()
    open = serializers.IntegerField(help_text="Not labelled by a person.")
    disputed = serializers.IntegerField(help_text="Given another label by a person.")


class WordMatchesSerializer(serializers.Serializer[Any]):
    looked_at = serializers.IntegerField()
    total = TallySerializer()
    by_word = serializers.DictField(child=TallySerializer())


class WordListView(APIView):
    @extend_schema(summary="A label's word list", responses=WordListSerializer)
    def get(self, request: Request, slug: str, label_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(
            {"words": word_lists.words_of(get_object_or_404(project.labels.active(), id=label_id))}
        )

    @extend_schema(
        summary="Save the list and preview its matches",
        request=WordListSerializer,
        responses=WordMatchesSerializer,
    )
    def put(self, request: Request, slug: str, label_id: int) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        label = get_object_or_404(project.labels.active(), id=label_id)
        form = WordListSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        word_lists.save_words(label, form.validated_data["words"])
        return Response(WordMatchesSerializer(word_lists.preview(project, label)).data)


DONE_OR_JOB = {200: ItemCount, 202: JobSerializer}


def _act(request: Request, slug: str, action: str) -> Response:
    project = access_project(request.user, slug, Role.RESEARCHER)
    done = word_lists.act_on_labels(project, action, signed_in(request.user))
    return (
        Response({"items": done}) if isinstance(done, int) else Response(JobSerializer(done).data, status=202)
    )


class RuleLabelsView(APIView):
    @extend_schema(summary="Apply the word lists", request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(
            JobSerializer(word_lists.queue_lists(project, signed_in(request.user))).data, status=202
        )

    @extend_schema(summary="Remove the labels that the lists gave", responses=DONE_OR_JOB)
    def delete(self, request: Request, slug: str) -> Response:
        return _act(request, slug, "remove")


class CheckRuleLabelsView(APIView):
    @extend_schema(summary="Queue the lists' labels for checking", request=None, responses=DONE_OR_JOB)
    def post(self, request: Request, slug: str) -> Response:
        return _act(request, slug, "queue")


urlpatterns = [
    path(
        "api/projects/<str:slug>/labels/<int:label_id>/words/", WordListView.as_view(), name="api-word-list"
    ),
    path("api/projects/<str:slug>/rule-labels/", RuleLabelsView.as_view(), name="api-rule-labels"),
    path(
        "api/projects/<str:slug>/rule-labels/queue/",
        CheckRuleLabelsView.as_view(),
        name="api-queue-rule-labels",
    ),
]
