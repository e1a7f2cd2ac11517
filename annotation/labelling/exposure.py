"""Sparing a person the abuse that they chose not to see.

Nothing here reads a final label or anyone else's: blurring by those would give the answer away.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Max
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models import Annotation, Annotator, Item
from annotation.models.exposure import Exposure
from annotation.statements import fetch

# Limits on `Item.harm`.
LIKELY_FROM = 0.5
MILD_BELOW = 0.2
MAX_WORDS = 500
MAX_WORD_LENGTH = 50
MAX_CAP = 100_000
MAX_BREAK_MINUTES = 480


@dataclass(frozen=True)
class Veil:
    """What a page that lists posts hides from its reader."""

    posts: Collection[int]
    words: list[str]


def exposure_of(user_id: int | None) -> Exposure:
    found = fetch(Exposure, "WHERE user_id = %s", [user_id])
    return next(iter(found), None) or Exposure(pk=user_id)


def change_exposure(user_id: int, changes: dict[str, Any]) -> Exposure:
    return Exposure.objects.update_or_create(user_id=user_id, defaults=changes)[0]


def blurred_posts(exposure: Exposure, post_ids: Collection[int]) -> set[int]:
    """A post is blurred whole. What has no score may be abuse, so it is blurred too."""
    if exposure.blur != Exposure.Blur.LIKELY:
        return set(post_ids) if exposure.blur == Exposure.Blur.EVERYTHING else set()
    posts = Item.objects.filter(post_id__in=post_ids).values("post_id")
    clear = posts.annotate(worst=Max(Coalesce("harm", 1.0))).filter(worst__lt=LIKELY_FROM)
    return set(post_ids) - {row["post_id"] for row in clear}


def veil_over(exposure: Exposure, post_ids: Collection[int], abusive: Collection[int]) -> Veil:
    """`abusive` are the posts beside which the page shows a label that marks abuse."""
    labelled = () if exposure.blur == Exposure.Blur.NOTHING else abusive
    return Veil({*blurred_posts(exposure, post_ids), *labelled}, exposure.masked_words)


def is_blurred(annotator: Annotator, item_id: int) -> bool:
    """As its card would say now."""
    exposure = exposure_of(annotator.user_id)
    if exposure.blur == Exposure.Blur.NOTHING:
        return False
    return bool(
        blurred_posts(exposure, list(Item.objects.filter(id=item_id).values_list("post_id", flat=True)))
    )


def at_cap(exposure: Exposure) -> bool:
    """Counts the items that the person has labelled as abuse since the server's midnight, in any project."""
    if not exposure.daily_cap:
        return False
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    today = Annotation.objects.filter(annotator__user=exposure.user_id, given__gte=midnight, current=True)
    return today.filter(label__harmful=True).count() >= exposure.daily_cap
