from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.messages import Refusal
from annotation.models import Project, Role
from annotation.sarcasm_kinds import KINDS
from annotation.wording import say
from modeling.sarcasm.patterns import (
    MAX_NAME,
    MAX_SENTENCE,
    ListedPattern,
    add_pattern,
    delete_pattern,
    listed_patterns,
    named_pattern,
    set_enabled,
    try_patterns,
)
from modeling.text.sarcasm.forms import MAX_FORM
from modeling.text.sarcasm.matching import Hit, Negative
from modeling.text.sarcasm.patterns import Passage, Pattern


class PassageSerializer(serializers.Serializer[Passage]):
    text = serializers.CharField(max_length=MAX_SENTENCE, trim_whitespace=False)
    before = serializers.CharField(
        max_length=MAX_SENTENCE, trim_whitespace=False, allow_blank=True, default=""
    )
    after = serializers.CharField(
        max_length=MAX_SENTENCE, trim_whitespace=False, allow_blank=True, default=""
    )


class PatternSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_NAME)
    kind = serializers.CharField(max_length=50, help_text=", ".join(KINDS))
    form = serializers.CharField(max_length=MAX_FORM, help_text="In the language of docs/patterns.md.")
    negative = serializers.ChoiceField(
        ["before", "target", "after"],
        allow_null=True,
        default=None,
        help_text="The sentence that must hold a negative expression.",
    )
    example = PassageSerializer(allow_null=True, default=None)
    readable = serializers.CharField(read_only=True)
    enabled = serializers.BooleanField(read_only=True)
    own = serializers.BooleanField(read_only=True, help_text="False for a built-in pattern.")


class PatternSwitchSerializer(serializers.Serializer[None]):
    enabled = serializers.BooleanField()


class PatternNegativeSerializer(serializers.Serializer[Negative]):
    text = serializers.CharField()
    sentence = serializers.CharField(help_text="before, target or after")
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class PatternHitSerializer(serializers.Serializer[Hit]):
    pattern = serializers.CharField(source="pattern.name")
    kind = serializers.CharField(source="pattern.kind")
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    negatives = PatternNegativeSerializer(many=True)


def _described(listed: ListedPattern) -> Any:
    state = {"readable": listed.pattern.readable, "enabled": listed.enabled, "own": listed.own}
    return PatternSerializer(listed.pattern.to_json() | state).data


def _found(project: Project, name: str) -> ListedPattern:
    try:
        return named_pattern(project, name)
    except Refusal as refusal:
        raise NotFound(say(refusal.message)) from None


class PatternsView(APIView):
    @extend_schema(
        summary="List the sarcasm patterns, in matching order", responses=PatternSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response([_described(listed) for listed in listed_patterns(project)])

    @extend_schema(summary="Add a pattern", request=PatternSerializer, responses={201: PatternSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        given = PatternSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        pattern = Pattern.from_json(given.validated_data)
        add_pattern(project, pattern)
        return Response(_described(named_pattern(project, pattern.name)), status=201)


class PatternView(APIView):
    @extend_schema(
        summary="Turn a pattern on or off", request=PatternSwitchSerializer, responses=PatternSerializer
    )
    def patch(self, request: Request, slug: str, name: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        _found(project, name)
        given = PatternSwitchSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        set_enabled(project, name, given.validated_data["enabled"])
        return Response(_described(named_pattern(project, name)))

    @extend_schema(summary="Delete one of the project's own patterns", responses={204: None})
    def delete(self, request: Request, slug: str, name: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        _found(project, name)
        delete_pattern(project, name)
        return Response(status=204)


class PatternHitsView(APIView):
    @extend_schema(
        summary="Try the enabled patterns on one sentence",
        description="A hit is a hint, not a verdict. The first one gives the kind. Nothing is stored.",
        request=PassageSerializer,
        responses=PatternHitSerializer(many=True),
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        given = PassageSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        hits = try_patterns(project, Passage(**given.validated_data))
        return Response([PatternHitSerializer(hit).data for hit in hits])


urlpatterns = [
    path("api/projects/<str:slug>/patterns/", PatternsView.as_view(), name="api-patterns"),
    path("api/projects/<str:slug>/patterns/<str:name>/", PatternView.as_view(), name="api-pattern"),
    path("api/projects/<str:slug>/pattern-hits/", PatternHitsView.as_view(), name="api-pattern-hits"),
]
