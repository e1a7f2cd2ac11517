"""What an annotator is shown of an item. Nothing else about it reaches their browser while they label."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.context import reference_texts, replied_to
from annotation.models import Annotation, Annotator, Item, Project


@dataclass(frozen=True)
class Reply:
    number: int | None
    text: str


@dataclass(frozen=True)
class OwnAnswer:
    label_id: int | None = None
    detail: str = ""
    skipped: bool = False
    flagged: bool = False
    note: str = ""


@dataclass(frozen=True)
class Card:
    item: int
    text: str
    answer: OwnAnswer
    post: int | None = None
    before: str = ""
    after: str = ""
    title: str = ""
    number: int | None = None
    replies: Sequence[Reply] = ()
    references: Sequence[str] = ()


def cards(project: Project, annotator: Annotator, item_ids: Sequence[int]) -> list[Card]:
    if not item_ids:
        return []
    items = Item.objects.of(project).select_related("post").in_bulk(item_ids)
    answers = {
        row.item_id: OwnAnswer(row.label_id, row.detail, row.skipped, row.flagged, row.note)
        for row in Annotation.objects.filter(item_id__in=item_ids, annotator=annotator, current=True)
    }
    found = [(items[item_id], answers.get(item_id, OwnAnswer())) for item_id in item_ids if item_id in items]
    if project.item_kind == Item.Kind.PAIR:
        # Bare texts: a thread, a number or an id could tell who wrote them.
        references = reference_texts(item_ids)
        return [Card(item.id, item.text, answer, references=references[item.id]) for item, answer in found]
    replies = replied_to([item.post for item in items.values()])
    return [
        Card(
            item=item.id,
            text=item.text,
            answer=answer,
            post=item.post_id,
            before=item.before,
            after=item.after,
            title=item.post.title,
            number=item.post.number,
            replies=[Reply(post.number, post.text) for post in replies[item.post_id]],
        )
        for item, answer in found
    ]


def recent_cards(project: Project, annotator: Annotator, count: int) -> list[Card]:
    answered = annotator.annotations.filter(current=True).exclude(label=None, skipped=False, flagged=False)
    return cards(
        project, annotator, list(answered.order_by("-given").values_list("item_id", flat=True)[:count])
    )
