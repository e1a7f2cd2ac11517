"""What an annotator is shown of an item. Nothing else about it reaches their browser while they label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotation.labelling.context import attach_posts, reference_texts, replied_to
from annotation.labelling.exposure import blurred_posts, exposure_of
from annotation.labelling.hints import Hint, hints
from annotation.models import Annotator, Item, Project
from annotation.statements import among, fetch, rows_for

_PRACTICE = "(SELECT practice FROM annotation_gold WHERE item_id = this.id)"
# "+ 0" keeps the database from reading by person, where it should read by item.
_OWN_ANSWERS = """
    SELECT item_id, label_id, detail, skipped, flagged, note FROM annotation_annotation answer
    WHERE annotator_id + 0 = %s AND answer.current AND item_id IN ({})
"""


@dataclass(frozen=True)
class Reply:
    number: int | None
    text: str
    blurred: bool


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
    blurred: bool = False
    practice: bool = False
    hint: Hint | None = None


def cards(project: Project, annotator: Annotator, item_ids: Sequence[int]) -> list[Card]:
    if not item_ids:
        return []
    found = fetch(Item, *among("WHERE id IN ({})", item_ids), practice=_PRACTICE)
    items = {i.id: i for i in found if i.project_id == project.id and i.id <= project.visible_through}
    posts = attach_posts(items.values())
    answers = {
        item_id: OwnAnswer(label_id, detail, bool(skipped), bool(flagged), note)
        for item_id, label_id, detail, skipped, flagged, note in rows_for(
            _OWN_ANSWERS, item_ids, annotator.id
        )
    }
    pairs = project.item_kind == Item.Kind.PAIR
    replies = {} if pairs else replied_to(posts)
    shown = {post.id for group in (posts, *replies.values()) for post in group}
    blurred = blurred_posts(exposure_of(annotator.user_id), shown)
    hinted = hints(project, annotator, item_ids)
    references = reference_texts(item_ids) if pairs else {}

    def card(item: Item) -> Card:
        practice = bool(vars(item)["practice"])
        answer, hint = answers.get(item.id, OwnAnswer()), hinted.get(item.id)
        bare = Card(item.id, item.text, answer, blurred=item.post_id in blurred, practice=practice, hint=hint)
        if pairs:
            # Bare texts: a thread, a number or an id could tell who wrote them.
            return replace(bare, references=references[item.id])
        return replace(
            bare,
            post=item.post_id,
            before=item.before,
            after=item.after,
            title=item.post.title,
            number=item.post.number,
            replies=[Reply(post.number, post.text, post.id in blurred) for post in replies[item.post_id]],
        )

    return [card(item) for item in map(items.get, item_ids) if item]


def recent_cards(project: Project, annotator: Annotator, count: int) -> list[Card]:
    answered = annotator.annotations.filter(current=True).exclude(label=None, skipped=False, flagged=False)
    return cards(
        project, annotator, list(answered.order_by("-given").values_list("item_id", flat=True)[:count])
    )
