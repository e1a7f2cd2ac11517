"""Perspective's AnalyzeComment: reading its request, and writing its scores."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from modeling.serving.api import mended
from modeling.serving.drop_in import Invalid
from modeling.serving.screening import Incoming, Screening, share

MAX_BYTES = 20 * 1024
LANGUAGE = "ja"


@dataclass(frozen=True)
class Analysis:
    """What a request asks for."""

    post: Incoming
    thresholds: dict[str, float]
    """By attribute: a lower score is left out."""
    by_sentence: bool
    drop_unsupported: bool
    languages: list[str]
    client_token: str

    @property
    def in_japanese(self) -> bool:
        return any(language.lower().split("-")[0] == LANGUAGE for language in self.languages)


def read_request(body: Any) -> Analysis:
    text = _text(_field(body, "comment", dict))
    if not text.strip():
        raise Invalid("Comment must be non-empty.", "COMMENT_EMPTY")
    if len(text.encode()) > MAX_BYTES:
        raise Invalid("Comment text too long.", "COMMENT_TOO_LONG")
    if not (attributes := _field(body, "requestedAttributes", dict)):
        raise Invalid("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
    languages = _field(body, "languages", list)
    if not all(isinstance(language, str) for language in languages):
        raise Invalid("Invalid value at 'languages'")
    return Analysis(
        Incoming(text, before=_preceding(_field(body, "context", dict))),
        {name: _threshold(name, given or {}) for name, given in attributes.items()},
        by_sentence=_field(body, "spanAnnotations", bool),
        drop_unsupported=_field(body, "dropUnsupportedAttributes", bool),
        languages=languages or [LANGUAGE],
        client_token=_field(body, "clientToken", str),
    )


def attribute_scores(
    asked: Analysis, found: Screening, keys: Collection[str], least: float
) -> dict[str, Any]:
    """Empty if the score is below `least`. Places are in UTF-16 units, in which an emoji counts twice."""
    text, summary = asked.post.text, found.share(keys)
    if summary < least:
        return {}
    spans = [(0, len(text), summary)]
    if asked.by_sentence and found.sentences:
        spans = [(each.start, each.end, share(each, keys)) for each in found.sentences]

    def units(at: int) -> int:
        return len(text[:at].encode("utf-16-le")) // 2

    return {
        "spanScores": [
            {"begin": units(start), "end": units(end), "score": _score(value)}
            for start, end, value in spans
            if value >= least
        ],
        "summaryScore": _score(summary),
    }


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def _field(message: Any, name: str, kind: type) -> Any:
    """As Google reads JSON: in camel or snake case, with null for the default, and with quotes allowed."""
    snake = re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)
    if not isinstance(message, dict):
        raise Invalid(f"Invalid JSON payload received. Expected an object with '{snake}'.")
    value = message.get(name, message.get(snake))
    if value is None:
        return kind()
    if kind is bool and value in ("true", "false"):
        return value == "true"
    if kind is float and type(value) in (int, str) and re.fullmatch(r"-?\d{1,9}(\.\d*)?", str(value)):
        return float(value)
    if not isinstance(value, kind):
        raise Invalid(f"Invalid value at '{snake}'")
    return value


def _text(entry: Any) -> str:
    if _field(entry, "type", str) not in ("", "TEXT_TYPE_UNSPECIFIED", "PLAIN_TEXT"):
        raise Invalid("Currently, only 'PLAIN_TEXT' comments are supported")
    return mended(_field(entry, "text", str))


def _preceding(context: dict[str, Any]) -> str:
    entries, thread = _field(context, "entries", list), _field(context, "articleAndParentComment", dict)
    if entries and thread:
        raise Invalid(
            "Context can have either entries or article_and_parent_comment, but both fields were populated."
        )
    parent = _field(thread, "parentComment", dict) or _field(thread, "article", dict)
    return _text(entries[-1] if entries else parent)[-MAX_BYTES:]


def _threshold(name: str, parameters: Any) -> float:
    if (kind := _field(parameters, "scoreType", str)) not in ("", "SCORE_TYPE_UNSPECIFIED", "PROBABILITY"):
        raise Invalid(f"Requested score type {kind[:100]} is not supported by attribute {name[:100]}")
    return _field(parameters, "scoreThreshold", float)
