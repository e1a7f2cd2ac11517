"""The queue, as the labelling page and any other client use it."""

import math
import secrets
from dataclasses import asdict
from typing import Any

from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import access_project, signed_in
from annotation.api.fields import IdField
from annotation.api.projects import LabelSerializer
from annotation.deciding.consensus import checked_detail
from annotation.labelling.answers import MAX_NOTE_LENGTH, Answer, Decision
from annotation.labelling.cards import cards, recent_cards
from annotation.labelling.exposure import is_blurred
from annotation.labelling.leases import Hand
from annotation.labelling.queue import take_turn
from annotation.labelling.recutting import merge_with_next, split_sentence
from annotation.labels import current_labels, named_label
from annotation.locking import one_at_a_time
from annotation.messages import Refusal
from annotation.models import Annotator, Label, Project, Role
from annotation.people.members import annotator_of
from annotation.wording import say

MAX_ANSWERS = 100
HISTORY_LENGTH = 50
# A screen that was left open says nothing of anyone's pace.
MAX_SECONDS = 3600
LABEL_FIELDS = list(LabelSerializer().fields)


class OwnAnswerSerializer(serializers.Serializer[Any]):
    label_id = IdField(allow_null=True, required=False, help_text="Null withdraws the label.")
    detail = serializers.CharField(allow_blank=True, required=False, help_text="The kind of sarcasm.")
    skipped = serializers.BooleanField(required=False)
    flagged = serializers.BooleanField(required=False)
    note = serializers.CharField(max_length=MAX_NOTE_LENGTH, allow_blank=True, required=False)


class AnswerSerializer(OwnAnswerSerializer):
    """What an answer leaves out stays as it was."""

    item = IdField()
    label = serializers.CharField(required=False, help_text="A key or name, in place of `label_id`.")  # type: ignore[assignment]
    entry = serializers.CharField(max_length=64, required=False, help_text="Makes a resend harmless.")
    given = serializers.DateTimeField(default=None, help_text="The latest answer on an item counts.")
    guideline_version = serializers.IntegerField(min_value=0, default=None)
    seconds = serializers.FloatField(min_value=0, default=None, help_text="How long it was on the screen.")
    blurred = serializers.BooleanField(required=False, help_text="Whether it was blurred at first.")
    hinted = serializers.BooleanField(default=False, help_text="Whether its card had a `hint`.")

    def validate_seconds(self, seconds: float | None) -> float | None:
        if seconds is not None and math.isnan(seconds):
            raise serializers.ValidationError("Not a number.")
        return seconds and min(seconds, MAX_SECONDS)


@extend_schema_field(AnswerSerializer)
class UncheckedAnswerField(serializers.DictField):
    """Each answer is checked by itself, so that a bad one blocks no other."""


class TurnSerializer(serializers.Serializer[Any]):
    answers = serializers.ListField(child=UncheckedAnswerField(), max_length=MAX_ANSWERS, default=list)
    tab = serializers.CharField(max_length=64, default="api", help_text="Each tab has leases of its own.")
    holding = serializers.ListField(
        child=IdField(), max_length=1000, default=list, help_text="Items whose cards need not be sent again."
    )
    opening = serializers.BooleanField(default=False, help_text="Take over your other tabs' leases.")
    closing = serializers.BooleanField(default=False, help_text="Give this tab's leases back.")
    annotator = IdField(required=False, help_text="Answer 401 if someone else is now signed in.")


class ReplySerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    text = serializers.CharField()
    blurred = serializers.BooleanField()


class HintSerializer(serializers.Serializer[Any]):
    suggestion = serializers.IntegerField(allow_null=True, help_text="A model's label.")
    votes = serializers.ListField(child=serializers.IntegerField(), help_text="Other people's labels.")


class FeedbackSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    right = serializers.BooleanField()
    label_id = serializers.IntegerField()
    detail = serializers.CharField()
    explanation = serializers.CharField()


class CardSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    post = serializers.IntegerField(allow_null=True)
    before = serializers.CharField(help_text="With `after`, the rest of a sentence's post.")
    text = serializers.CharField()
    after = serializers.CharField()
    title = serializers.CharField()
    number = serializers.IntegerField(allow_null=True)
    replies = ReplySerializer(many=True)
    references = serializers.ListField(child=serializers.CharField(), help_text="Of an author pair.")
    answer = OwnAnswerSerializer()
    blurred = serializers.BooleanField(help_text="Your settings ask to hide it until you choose to read it.")
    practice = serializers.BooleanField(help_text="Your label gets feedback, and cannot be changed.")
    hint = HintSerializer(allow_null=True, help_text="Null unless the project shows suggestions or votes.")


class TurnResultSerializer(serializers.Serializer[Any]):
    refused = serializers.DictField(child=serializers.CharField(), help_text="By entry. The rest are stored.")
    held = serializers.ListField(child=serializers.IntegerField(), help_text="The items leased to this tab.")
    cards = CardSerializer(many=True)
    labels = LabelSerializer(many=True)
    feedback = FeedbackSerializer(many=True, help_text="On the practice items among the answers.")
    practice_left = serializers.IntegerField()
    capped = serializers.BooleanField(help_text="You have reached your daily cap of harmful items.")
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    guideline_version = serializers.IntegerField()
    now = serializers.DateTimeField()


# Building their fields anew at each label would take longer than checking it. They keep no state.
TURN, ANSWER = TurnSerializer(), AnswerSerializer()


class QueueView(APIView):
    @extend_schema(
        summary="Save answers and get the next items", request=TurnSerializer, responses=TurnResultSerializer
    )
    @one_at_a_time()
    def post(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.ANNOTATOR)
        annotator = annotator_of(project, signed_in(request.user))
        sent = TURN.run_validation({} if request.data is None else request.data)
        if sent.get("annotator", annotator.id) != annotator.id:
            raise NotAuthenticated
        labels = current_labels(project)
        answers, refused = [], {}
        for data in sent["answers"]:
            entry = str(data.get("entry") or secrets.token_hex(12))
            try:
                answers.append(_answer(project, annotator, entry, data, labels))
            except Refusal as refusal:
                refused[entry] = refusal.message
        turn = take_turn(project, annotator, sent["tab"], answers, sent["opening"], sent["closing"])
        fresh = [item_id for item_id in turn.held if item_id not in sent["holding"]]
        listed = [
            label for key, label in labels.items() if label.id == key and label.state != Label.State.PENDING
        ]
        return Response(
            {
                "refused": {entry: say(message) for entry, message in (refused | turn.refused).items()},
                "held": turn.held,
                "cards": [asdict(card) for card in cards(project, annotator, fresh)],
                "labels": [{name: getattr(label, name) for name in LABEL_FIELDS} for label in listed],
                "feedback": [asdict(one) for one in turn.feedback],
                "practice_left": turn.practice_left,
                "capped": turn.capped,
                "done": turn.done,
                "total": project.item_count,
                "guideline_version": project.guideline_version,
                "now": timezone.now(),
            }
        )


class HistoryView(APIView):
    @extend_schema(summary="Your latest answers", responses=CardSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = access_project(request.user, slug, Role.ANNOTATOR)
        annotator = annotator_of(project, signed_in(request.user))
        return Response([asdict(card) for card in recent_cards(project, annotator, HISTORY_LENGTH)])


class RecutSerializer(serializers.Serializer[Any]):
    tab = serializers.CharField(max_length=64, default="api")
    at = serializers.IntegerField(
        min_value=1,
        default=None,
        help_text="Split after this many code points. Without it, merge with the next.",
    )


class RecutView(APIView):
    @extend_schema(
        summary="Split or merge a sentence", request=RecutSerializer, responses=CardSerializer(many=True)
    )
    def post(self, request: Request, slug: str, item_id: int) -> Response:
        project = access_project(request.user, slug, Role.ANNOTATOR)
        form = RecutSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        hand = Hand(project, annotator_of(project, signed_in(request.user)), form.validated_data["tab"])
        at = form.validated_data["at"]
        new = split_sentence(hand, item_id, at) if at else merge_with_next(hand, item_id)
        return Response([asdict(card) for card in cards(project, hand.annotator, new)])


def _answer(
    project: Project, annotator: Annotator, entry: str, data: dict[str, Any], labels: dict[int, Label]
) -> Answer:
    """A label that was merged or retired while the answer was on its way still counts."""
    wrong = [*(data.keys() - ANSWER.fields.keys())]
    try:
        sent = ANSWER.run_validation(data)
    except serializers.ValidationError as error:
        wrong += map(str, error.detail)
    if wrong:
        raise Refusal("These fields are missing or wrong: %(fields)s.", fields=", ".join(wrong)[:200])
    label_id, skipped = sent.get("label_id"), sent.get("skipped", False)
    label = named_label(labels.values(), sent["label"]) if "label" in sent else labels.get(label_id)
    if label_id and (label is None or label.state == Label.State.PENDING):
        raise Refusal("This project has no label “%(label)s”.", label=label_id)
    detail = checked_detail(project, label.key if label else None, sent.get("detail", ""))
    decision = Decision(label.id, detail) if label else Decision(skipped=skipped)
    return Answer(
        entry=entry,
        item_id=sent["item"],
        decision=decision if label or "label_id" in sent else None,
        passed=skipped and label is None,
        flagged=sent.get("flagged"),
        note=sent.get("note"),
        given=sent["given"],
        guideline_version=sent["guideline_version"],
        seconds=sent["seconds"],
        blurred=sent["blurred"] if "blurred" in sent else is_blurred(annotator, sent["item"]),
        hinted=sent["hinted"],
    )


urlpatterns = [
    path("api/projects/<str:slug>/queue/", QueueView.as_view(), name="api-queue"),
    path("api/projects/<str:slug>/history/", HistoryView.as_view(), name="api-history"),
    path("api/projects/<str:slug>/items/<int:item_id>/cut/", RecutView.as_view(), name="api-recut"),
]
