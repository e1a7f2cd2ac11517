"""The cells that make a row an author pair: its reference posts and its known answer."""

import json
import re
from typing import Any

from annotation.formats import limits
from annotation.formats.cells import as_cell
from annotation.formats.columns import fold
from annotation.formats.table import excerpt
from annotation.messages import Refusal

# A post may well start with a bracket, as in [悲報], but hardly with a bracket and a quote.
LIST = re.compile(r"""\s*\[\s*["'\]]""")
ANSWERS = {
    **dict.fromkeys(("same", "true", "1", "yes", "y", "同一人物", "同一", "同じ", "本人", "○", "◯"), True),
    **dict.fromkeys(("different", "false", "0", "no", "n", "別人", "他人", "異なる", "×"), False),
    **dict.fromkeys(("", "unknown", "不明", "?", "n/a", "na", "null", "none"), None),
}


def reference_texts(column: str, value: Any) -> list[str]:
    """One text, or a list of them, which a table holds as JSON."""
    if isinstance(value, str) and LIST.match(value):
        try:
            value = json.loads(value, strict=False)
        except (ValueError, RecursionError):
            raise _not_texts(column) from None
    values = value if isinstance(value, list | dict) else [as_cell(value)]
    if isinstance(values, dict) or not all(isinstance(text, str) for text in values):
        raise _not_texts(column)
    return [text for text in values if text.strip()]


def _not_texts(column: str) -> Refusal:
    return Refusal('“%(column)s” must be a text, or a JSON list of texts such as ["…", "…"].', column=column)


def known_answer(value: str) -> bool | None:
    name = fold(value.removesuffix(".0"))
    if name not in ANSWERS:
        raise Refusal("The known answer must be same or different, not “%(value)s”.", value=excerpt(value))
    return ANSWERS[name]


def check_pair(fields: dict[str, Any]) -> None:
    """A row without references is a post for the pool, unless it says something that only a pair can."""
    references = fields.get("references", ())
    if len(references) > limits.REFERENCES:
        raise Refusal("A pair can have at most %(limit)s reference posts.", limit=limits.REFERENCES)
    about_pair = any(map(fields.get, ("label", "annotator", "reference_author")))
    if not references and (about_pair or fields.get("answer") is not None):
        raise Refusal("The pair has no reference post.")
