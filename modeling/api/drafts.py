from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project
from annotation.labelling.hints import sees_the_model
from annotation.models import Project, Role
from modeling.sarcasm.draft_limits import MAX_CHARACTERS, require_checkable


class DraftField(serializers.CharField):
    def to_internal_value(self, data: str) -> str:
        # Before the validators, which are slow on a huge request.
        draft = super().to_internal_value(data)
        require_checkable(draft)
        return draft


class DraftSerializer(serializers.Serializer[None]):
    text = DraftField(
        allow_blank=True, trim_whitespace=False, help_text=f"Up to {MAX_CHARACTERS:,} characters."
    )


CUES = inline_serializer(
    "Cue",
    {
        "type": serializers.CharField(help_text="`pattern`, `negative`, `insult` or `model`."),
        "text": serializers.CharField(),
        "start": serializers.IntegerField(help_text="Its place in the draft, in code points."),
        "end": serializers.IntegerField(),
        "pattern": serializers.CharField(allow_null=True, help_text="The form of the pattern that matched."),
        "weight": serializers.FloatField(allow_null=True, help_text="How much the model makes of the word."),
    },
    many=True,
)
SENTENCES = inline_serializer(
    "CheckedSentence",
    {
        "text": serializers.CharField(),
        "start": serializers.IntegerField(help_text="Its place in the draft, in code points."),
        "end": serializers.IntegerField(),
        "label": serializers.CharField(help_text="`none`, `sarcasm` or `slander`."),
        "kind": serializers.CharField(allow_null=True, help_text="Null unless sarcasm."),
        "reasons": CUES,
        "advice": serializers.CharField(allow_null=True, help_text="In the language of `Accept-Language`."),
    },
    many=True,
)
CHECKED = inline_serializer(
    "CheckedDraft",
    {
        "run": serializers.IntegerField(allow_null=True, help_text="The active model, if one was used."),
        "sentences": SENTENCES,
    },
)
NOTE = "Labels are hints, and `none` is no guarantee. The draft is not stored. Too long a draft: 422."


class CheckView(APIView):
    @extend_schema(
        operation_id="check_draft",
        summary="Check a draft with the built-in patterns and insults",
        description=NOTE,
        request=DraftSerializer,
        responses=CHECKED,
    )
    def post(self, request: Request) -> Response:
        return _check(request, None)


class ProjectCheckView(APIView):
    @extend_schema(
        summary="Check a draft with the project's lexicon, patterns and active model",
        description=f"{NOTE} For an annotator the model is used only if the project shows suggestions.",
        request=DraftSerializer,
        responses=CHECKED,
    )
    def post(self, request: Request, slug: str) -> Response:
        return _check(request, access_project(request.user, slug, Role.ANNOTATOR))


def _check(request: Request, project: Project | None) -> Response:
    given = DraftSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    from modeling.sarcasm.drafts import Checker

    checker = Checker.of(project, with_model=project is not None and sees_the_model(project))
    sentences = [
        {**asdict(sentence), "advice": sentence.advice.text if sentence.advice else None}
        for sentence in checker.check(given.validated_data["text"])
    ]
    return Response({"run": checker.run_number, "sentences": sentences})


urlpatterns = [
    path("api/check/", CheckView.as_view(), name="api-check-draft"),
    path("api/projects/<str:slug>/check/", ProjectCheckView.as_view(), name="api-project-check-draft"),
]
