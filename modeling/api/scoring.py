from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from modeling.families import family_of
from modeling.serving.api import TokenView, mended
from modeling.serving.choices import has_filter
from modeling.serving.scoring_limits import MAX_CHARACTERS, MAX_TEXTS, require_scorable
from modeling.serving.screening import Incoming, checked, scoring_filter, screen_with

STRING = {"type": "string"}
CONTEXT = {
    "oneOf": [STRING, {"type": "object", "properties": {"before": STRING, "after": STRING}}],
    "description": "What stands before the text, or before and after it. Only models of sentences read it.",
}
POST = {"type": "object", "properties": {"text": STRING, "context": CONTEXT}, "required": ["text"]}


class TextsField(serializers.ListField):
    child = serializers.CharField(trim_whitespace=False)

    def to_internal_value(self, data: Any) -> list[str]:
        # Before each text is checked, which is slow on a huge request.
        if isinstance(data, list):
            require_scorable(len(data), sum(len(text) for text in data if isinstance(text, str)))
        return super().to_internal_value(data)


def read_post(given: Any) -> Incoming:
    match given:
        case str(text):
            return Incoming(mended(text))
        case {"text": str(text)}:
            return Incoming(mended(text), *_read_context(given.get("context")))
    raise serializers.ValidationError({"text": [_("A text must be a string.")]})


def _read_context(given: Any) -> list[str]:
    context = given if isinstance(given, dict) else {"before": given}
    parts = [context.get(side) for side in ("before", "after")]
    if context.keys() - {"before", "after"} or not all(isinstance(part, str | None) for part in parts):
        problem = _("The context is a string, or an object with the strings “before” and “after”.")
        raise serializers.ValidationError({"context": [problem]})
    return [mended(part or "") for part in parts]


def _read_posts(body: Any) -> list[Incoming]:
    """By hand, because a serializer takes a third as long as the model."""
    match body:
        case {"text": _text} if "texts" not in body:
            return checked([read_post(body)])
        case {"texts": list(texts)} if texts and "text" not in body:
            require_scorable(len(texts), 0)
            if body.get("context") is not None:
                problem = _("In a batch, give each text its own context: {“text”: …, “context”: …}.")
                raise serializers.ValidationError({"context": [problem]})
            return checked([read_post(each) for each in texts])
    raise serializers.ValidationError({"texts": [_("Give either “text”, or a list of “texts”.")]})


@extend_schema_field(CONTEXT)
class ContextField(serializers.JSONField):
    pass


@extend_schema_field({"oneOf": [STRING, POST]})
class PostField(serializers.JSONField):
    pass


class TextsSerializer(serializers.Serializer[None]):
    text = serializers.CharField(required=False, help_text="One text, in place of `texts`.")
    texts = serializers.ListField(
        child=PostField(),
        required=False,
        help_text=f"Up to {MAX_TEXTS:,} texts, with {MAX_CHARACTERS:,} characters in all.",
    )
    context = ContextField(required=False, help_text="Of `text`.")  # type: ignore[assignment]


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


class JudgedSerializer(serializers.Serializer[None]):
    label = serializers.CharField(  # type: ignore[assignment]
        allow_null=True,
        help_text="The key with the largest score ÷ threshold. Null: no listed word.",
    )
    scores = serializers.DictField(
        child=serializers.FloatField(), help_text="By key; they sum to 1. A word list gives none."
    )
    reasons = ReasonSerializer(many=True)
    risk = serializers.FloatField(help_text="The held labels' scores, added up. A word list gives 1 or 0.")


class ScoredSentenceSerializer(JudgedSerializer):
    start = serializers.IntegerField(help_text="Its place in the text, in code points.")
    end = serializers.IntegerField()


class ScreeningSerializer(JudgedSerializer):
    action = serializers.CharField(allow_null=True, help_text="`allow` or `hold`. If null, see `warning`.")
    verdict = serializers.CharField(allow_null=True, help_text="The action outside watch-only mode.")
    sentences = ScoredSentenceSerializer(many=True, help_text="Only in a project of sentences.")
    run = serializers.IntegerField(allow_null=True, help_text="Null while the word lists decide.")
    measured = serializers.BooleanField(help_text="Whether the decider was tested on people's labels.")
    warning = serializers.CharField(allow_null=True, help_text="Why it cannot tell allow from hold.")


class ScoredSerializer(ScreeningSerializer):
    """Projects about authors give only some of these."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, field in fields.items():
            field.required = name == "label"
        fields["scores"].allow_null = True
        return fields


class ScoresSerializer(serializers.Serializer[None]):
    run = serializers.IntegerField(allow_null=True)
    results = ScoredSerializer(many=True)


class ScoreView(TokenView):
    @extend_schema(
        summary="Score one text or a batch",
        description=(
            "The texts are not stored. `text` is answered with one result, and `texts` with `results`. "
            "Nothing to score with, an empty text or too much text: 422. Over the token's limit: 429. "
            "Projects about authors answer with a label, scores and reasons, and no action."
        ),
        request=TextsSerializer,
        responses=PolymorphicProxySerializer("ScoredTexts", [ScoredSerializer, ScoresSerializer], None),
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.project(slug)
        posts, single = _read_posts(request.data), "text" in request.data
        self.count(len(posts))
        if has_filter(project):
            found = screen_with(scoring_filter(project), posts)
            return Response(found[0] if single else {"run": found[0].run, "results": found})
        scorer = family_of(project).call("scorer", project)
        results = [verdict.to_json() for verdict in scorer.score([post.text for post in posts])]
        return Response({"run": scorer.run_number, **(results[0] if single else {"results": results})})
