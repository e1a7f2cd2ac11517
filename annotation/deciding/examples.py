"""What a ruling can be kept as: an example in the guidelines, or a gold item."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from annotation.deciding.consensus import rule
from annotation.deciding.gold import MAX_EXPLANATION_LENGTH, make_gold
from annotation.labelling.context import reference_texts, replied_to
from annotation.labelling.exposure import Veil, exposure_of, veil_over
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Gold, Item, Post, Project, User
from annotation.models.reviewing import Example

MAX_EXAMPLES = 100


class Use(TextChoices):
    EXAMPLE = "example", _("An example in the guidelines")
    PRACTICE = "practice", _("A gold item for the practice round")
    CHECK = "check", _("A gold item for hidden checks")


@dataclass(frozen=True)
class ShownExample:
    item: Item
    explanation: str
    replies: Sequence[Post]
    references: Sequence[str]


def keep_ruling(project: Project, item: Item, use: str, explanation: str, by: User | None) -> None:
    """A final label that is not a ruling yet becomes one."""
    if len(explanation) > MAX_EXPLANATION_LENGTH:
        raise Refusal("An explanation can have at most %(limit)s characters.", limit=MAX_EXPLANATION_LENGTH)
    with locked(project):
        example, check = Example.objects.filter(item=item), Gold.objects.filter(item=item, practice=False)
        if (use == Use.CHECK and example.exists()) or (use == Use.EXAMPLE and check.exists()):
            raise Refusal("An item cannot be both an example and a hidden check, whose answer is secret.")
        if use != Use.EXAMPLE:
            make_gold(project, item, by, use == Use.PRACTICE, explanation)
            return
        item.refresh_from_db(fields=["label", "detail", "origin"])
        if item.label is None:
            raise Refusal("Only an item with a final label can be an example. Set its label first.")
        if project.examples.exclude(item=item).count() >= MAX_EXAMPLES:
            raise Refusal("The guidelines can have at most %(limit)s examples.", limit=MAX_EXAMPLES)
        if item.origin != Item.Origin.RULING:
            rule(project, item, item.label, by, item.detail)
        fields = {"project": project, "explanation": explanation.strip()}
        Example.objects.update_or_create(item=item, defaults=fields)


def remove_example(project: Project, item_id: int) -> None:
    """Its ruling stays."""
    project.examples.filter(item_id=item_id).delete()


def examples(project: Project) -> list[ShownExample]:
    """Newest first. One that has since become a hidden check is left out."""
    found = project.examples.exclude(item__gold__practice=False).filter(item__label__isnull=False)
    kept = list(found.select_related("item__post", "item__label").order_by("-created"))
    pairs = project.item_kind == Item.Kind.PAIR
    references = reference_texts([example.item_id for example in kept] if pairs else [])
    replies = replied_to([] if pairs else [example.item.post for example in kept])
    return [
        ShownExample(
            each.item, each.explanation, replies.get(each.item.post_id, []), references[each.item_id]
        )
        for each in kept
    ]


def veil_of(user: User, shown: Sequence[ShownExample]) -> Veil:
    """A newcomer meets the examples under the content notice, before they could choose what to see."""
    exposure, posts = exposure_of(user.id), [each.item.post_id for each in shown]
    abusive = [each.item.post_id for each in shown if each.item.label and each.item.label.harmful]
    return veil_over(exposure, posts, abusive) if exposure.notice_read else Veil(posts, exposure.masked_words)
