"""What narrows a list of predictions beyond its labels, as an address writes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from annotation.browsing import MAX_SEARCH_LENGTH
from annotation.messages import Refusal

REVIEWED = ("yes", "no")
_TEXTS = ("q", "thread", "annotator", "column", "value", "cause", "reviewed", "slice")
# 2286, which every system's clock can still name.
_LAST_SECOND = 1e10


@dataclass(frozen=True)
class Filters:
    q: str = ""
    thread: str = ""
    annotator: str = ""
    column: str = ""
    value: str = ""
    cause: str = ""
    reviewed: str = ""
    slice: str = ""
    low: float | None = None
    high: float | None = None
    """With `low`, the range of the predicted label's score."""
    at: datetime | None = None
    """Later reviews do not count, so that reviewing a page does not shift the next one."""


def read_filters(query: Mapping[str, str]) -> Filters:
    texts = {name: query.get(name, "") for name in _TEXTS}
    if len(texts["q"]) > MAX_SEARCH_LENGTH:
        raise Refusal("Search for at most %(limit)s characters.", limit=MAX_SEARCH_LENGTH)
    if texts["reviewed"] not in ("", *REVIEWED):
        raise Refusal("“reviewed” is either “yes” or “no”.")
    at = _number(query, "at", _LAST_SECOND)
    return Filters(
        **texts,
        low=_number(query, "low", 1),
        high=_number(query, "high", 1),
        at=datetime.fromtimestamp(at, UTC) if at else None,
    )


def _number(query: Mapping[str, str], name: str, most: float) -> float | None:
    if not query.get(name):
        return None
    try:
        if 0 <= (number := float(query[name])) <= most:
            return number
    except ValueError:
        pass
    raise Refusal("“%(name)s” is a number from 0 to %(most)s.", name=name, most=int(most))
