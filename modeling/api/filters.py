from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.labels import MAX_LABELS, named_label
from annotation.models import Label, Project, Role
from annotation.wording import say
from modeling.models.filters import POSTS_A_MINUTE
from modeling.serving.api import mended
from modeling.serving.categories import CATEGORIES
from modeling.serving.choices import category_labels, change_filter, filter_settings
from modeling.serving.filters import filter_of
from modeling.serving.tokens import create_token, revoke_token


class KeysField(serializers.ListField):
    child = serializers.CharField()

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_LABELS, **options)


class FilterSerializer(serializers.Serializer[Any]):
    held = KeysField(help_text="The keys of the held labels. By default, those marked as abuse.")
    watch_only = serializers.BooleanField(help_text="Allows every post, and says what it would have done.")
    sample_percent = serializers.FloatField(help_text="The share of allowed posts that is queued too.")
    categories = serializers.DictField(
        child=KeysField(), help_text=f"Label keys for the drop-in endpoints' {', '.join(CATEGORIES)}."
    )
    decider = serializers.CharField(read_only=True, allow_null=True, help_text="`model` or `word-lists`.")
    run = serializers.IntegerField(read_only=True, allow_null=True)
    measured = serializers.BooleanField(read_only=True)
    warning = serializers.CharField(read_only=True, allow_null=True, help_text="Why it cannot decide.")


class ScoringTokenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(default="", allow_blank=True)
    ending = serializers.CharField(read_only=True, help_text="The last characters of the token.")
    posts_a_minute = serializers.IntegerField(default=POSTS_A_MINUTE)
    created = serializers.DateTimeField(read_only=True)


class NewScoringTokenSerializer(ScoringTokenSerializer):
    token = serializers.CharField(read_only=True, help_text="It is not shown again.")


def _described(project: Project) -> Response:
    chosen, current = filter_settings(project), filter_of(project)
    decider = current.decider
    return Response(
        {
            "held": [label.key for label in chosen.held_labels()],
            "watch_only": chosen.watch_only,
            "sample_percent": chosen.sample_percent,
            "categories": {name: [each.key for each in own] for name, own in category_labels(chosen).items()},
            "decider": decider and ("model" if decider.run else "word-lists"),
            "run": decider and decider.run,
            "measured": bool(decider and decider.measured),
            "warning": current.obstacle and say(current.obstacle),
        }
    )


class FilterView(APIView):
    @extend_schema(summary="The live filter's settings, and what decides now", responses=FilterSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return _described(access_project(request.user, slug, Role.RESEARCHER))

    @extend_schema(summary="Change the live filter", request=FilterSerializer, responses=FilterSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        form = FilterSerializer(data=request.data, partial=True)
        form.is_valid(raise_exception=True)
        given, known = dict(form.validated_data), list(project.labels.listed())

        def labels(keys: list[str]) -> list[Label]:
            return [named_label(known, key) for key in keys]

        if "held" in given:
            given["held"] = labels(given["held"])
        given["categories"] = {
            mended(name): labels(keys) for name, keys in given.get("categories", {}).items()
        }
        change_filter(project, **given)
        return _described(project)


class ScoringTokensView(APIView):
    @extend_schema(summary="The project's scoring tokens", responses=ScoringTokenSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        return Response(ScoringTokenSerializer(project.scoring_tokens.all(), many=True).data)

    @extend_schema(
        summary="Create a scoring token",
        request=ScoringTokenSerializer,
        responses={201: NewScoringTokenSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        form = ScoringTokenSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        token, secret = create_token(project, **form.validated_data)
        return Response({**ScoringTokenSerializer(token).data, "token": secret}, status=201)


class ScoringTokenView(APIView):
    @extend_schema(summary="Revoke a scoring token", responses={204: None})
    def delete(self, request: Request, slug: str, token_id: int) -> Response:
        revoke_token(access_project(request.user, slug, Role.RESEARCHER), token_id)
        return Response(status=204)


FILTER = "api/projects/<str:slug>/filter/"
urlpatterns = [
    path(FILTER, FilterView.as_view(), name="api-filter"),
    path(FILTER + "tokens/", ScoringTokensView.as_view(), name="api-scoring-tokens"),
    path(FILTER + "tokens/<int:token_id>/", ScoringTokenView.as_view(), name="api-scoring-token"),
]
