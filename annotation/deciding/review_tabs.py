"""The tabs of the review screen, and how another app puts cases of its own ahead of the disputes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Tab:
    key: str
    name: "StrOrPromise"
    size: int


@dataclass(frozen=True)
class EarlierQueue:
    """Dotted paths. static/annotation/moderating.js says what such a card must carry."""

    # (project) -> list[Tab]
    tabs: str
    # (project, reviewer, a tab's key or "", passed ids, closing) -> the next cards, as HTML
    draw: str


EARLIER: list[EarlierQueue] = []
