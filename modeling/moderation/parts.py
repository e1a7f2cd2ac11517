"""What a ruling labels, a post or its sentences, and the label that goes with each action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from annotation.formats.sentences import Span, sentence_spans
from annotation.models import Item, Label, Project
from modeling.models.moderation import Submission
from modeling.serving.choices import filter_settings

# Of a longer post, the suspect sentences and the first of the others.
MAX_PARTS = 100


@dataclass(frozen=True)
class Part:
    start: int
    end: int
    # The filter gave it a held label.
    suspect: bool
    final: Label | None
    on_restore: Label | None
    on_delete: Label | None


@dataclass(frozen=True)
class Choices:
    labels: Sequence[Label]
    held: Sequence[Label]

    @classmethod
    def of(cls, project: Project) -> "Choices":
        return cls(list(project.labels.active()), filter_settings(project).held_labels())

    def likeliest(self, held: bool, judged: Mapping[str, Any], final: Label | None) -> Label | None:
        """On one side: the item's own label, else the filter's, else the one with the highest score."""
        side = [each for each in self.labels if (each in self.held) == held and (held or each.trains)]
        scores = judged.get("scores", {})

        def merit(label: Label) -> tuple[bool, bool, bool, float]:
            return (
                label.harmful == held,
                label == final,
                label.key == judged.get("label"),
                scores.get(label.key, 0),
            )

        return max(side, key=merit, default=None)


def items_by_span(submission: Submission) -> dict[Span, Item]:
    length = len(submission.post.text)
    items = Item.objects.filter(post_id=submission.post_id).select_related("label").order_by("start")
    return {(item.start or 0, item.end or length): item for item in items} if submission.placed else {}


def parts_of(project: Project, submission: Submission, choices: Choices) -> list[Part]:
    """Deleting labels only what the filter suspected: one bad sentence says nothing of the others."""
    answer, text, items = orjson.loads(submission.answer), submission.post.text, items_by_span(submission)
    by_sentence = project.item_kind == Item.Kind.SENTENCE
    spans = list(items) or (sentence_spans(text) if by_sentence else [(0, len(text))])
    scored = {(each["start"], each["end"]): each for each in answer["sentences"]}
    held = {label.key for label in choices.held}
    parts = []
    for span in spans:
        judged = answer if len(spans) == 1 else scored.get(span, {})
        suspect, final = judged.get("label") in held, items[span].label if span in items else None
        on_delete = choices.likeliest(True, judged, final) if suspect or len(spans) == 1 else None
        parts.append(Part(*span, suspect, final, choices.likeliest(False, judged, final), on_delete))
    return sorted(sorted(parts, key=lambda part: not part.suspect)[:MAX_PARTS], key=lambda part: part.start)
