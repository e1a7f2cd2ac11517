"""Finding any of many texts inside other texts, and masking them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from annotation.formats.records import one_line_end

# Anyone may write a shorter text, such as 草 or ありがとうございました, without quoting.
DISTINCTIVE = 15
MASK = "〓"
QUOTE_MARKS = (">", "> ", "＞", "＞ ")
_PIECE = 5
_STRIDE = DISTINCTIVE - _PIECE + 1


class Quotations:
    """Any occurrence holds a whole piece that starts at a multiple of `_STRIDE`, so only those are tried."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_piece: dict[str, set[str]] = defaultdict(set)
        for text in texts:
            whole = one_line_end(text).strip()
            lines = [line.strip() for line in whole.splitlines() if len(line.strip()) >= DISTINCTIVE]
            # One line counts only behind a quote mark: thread templates and ASCII art share theirs.
            quoted = [mark + line for line in lines for mark in QUOTE_MARKS if line != whole]
            for form in {whole, whole.replace("\n", "\r\n"), *quoted} if len(whole) >= DISTINCTIVE else ():
                for start in range(_STRIDE):
                    self._by_piece[form[start : start + _PIECE]].add(form)

    def masked(self, value: Any) -> Any:
        """A text or any JSON. The length stays, and with it the places of a post's sentences."""
        if isinstance(value, dict):
            return {key: self.masked(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.masked(inner) for inner in value]
        if not isinstance(value, str) or len(value) < DISTINCTIVE:
            return value
        known, found = self._by_piece, set()
        for start in range(0, len(value), _STRIDE):
            if (piece := value[start : start + _PIECE]) in known:
                found |= known[piece]
        for form in sorted(found, key=lambda form: (-len(form), form)) if found else ():
            value = value.replace(form, MASK * len(form))
        return value

    def mask_rows(self, rows: QuerySet[Any], *fields: str) -> None:
        for key, *values in list(rows.values_list("pk", *fields)):
            if (masked := self.masked(values)) != values:
                rows.model._base_manager.filter(pk=key).update(**dict(zip(fields, masked, strict=True)))
