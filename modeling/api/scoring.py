from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.models import Role
from modeling.families import family_of
from modeling.scoring_limits import MAX_CHARACTERS, MAX_TEXTS, require_scorable


class TextsField(serializers.ListField):
    child = serializers.CharField(trim_whitespace=False)

    def to_internal_value(self, data: Any) -> list[str]:
        # Before each text is checked, which is slow on a huge request.
        if isinstance(data, list):
            require_scorable(len(data), sum(len(text) for text in data if isinstance(text, str)))
        return super().to_internal_value(data)


class TextsSerializer(serializers.Serializer[None]):
    texts = TextsField(
        allow_empty=False, help_text=f"Up to {MAX_TEXTS:,} texts, with {MAX_CHARACTERS:,} characters in all."
    )


class ReasonSerializer(serializers.Serializer[None]):
    text = serializers.CharField()
    start = serializers.IntegerField(help_text="Its place in the text, in code points.")
    end = serializers.IntegerField()
    weight = serializers.FloatField(help_text="How strongly it speaks for the label.")
    pattern = serializers.CharField(required=False, help_text="The sarcasm pattern that matched there.")
    kind = serializers.CharField(required=False, help_text="The pattern's kind of sarcasm.")
    negative = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The negative words that it rests on."
    )


VERDICTS = inline_serializer(
    "Verdict",
    {
        "label": serializers.CharField(help_text="The key with the largest score ÷ threshold."),
        "scores": serializers.DictField(child=serializers.FloatField(), help_text="By key; they sum to 1."),
        "reasons": ReasonSerializer(many=True),
    },
    many=True,
)


class ScoreView(APIView):
    @extend_schema(
        summary="Score texts with the active model",
        description="The texts are not stored. No model yet, or too much text: 422.",
        request=TextsSerializer,
        responses=inline_serializer("Scores", {"run": serializers.IntegerField(), "results": VERDICTS}),
    )
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.RESEARCHER)
        given = TextsSerializer(data=request.data)
        given.is_valid(raise_exception=True)

        scorer = family_of(project).call("scorer", project)
        verdicts = scorer.score(given.validated_data["texts"])
        return Response({"run": scorer.run_number, "results": [verdict.to_json() for verdict in verdicts]})


urlpatterns = [path("api/projects/<str:slug>/score/", ScoreView.as_view(), name="api-score")]
