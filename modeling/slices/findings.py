"""A run's weak slices in plain words: what goes wrong, where to see it, and what to do next."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from annotation.messages import Message
from annotation.wording import say
from modeling.models import Run, SliceSearch
from modeling.runs.results import RunClass, classes_of
from modeling.runs.subsets import surviving_items
from modeling.slices.advice import advice_for

EXAMPLES = 2
_EXCERPT = 140
_SEARCHED = 2000


@dataclass(frozen=True)
class Excerpt:
    before: str
    word: str
    after: str

    def __str__(self) -> str:
        return self.before + self.word + self.after


@dataclass(frozen=True)
class Named:
    key: str
    kind: str
    name: str
    address: str
    """Of the page that lists its errors."""


@dataclass(frozen=True)
class Finding(Named):
    missed: RunClass | None
    flagged: RunClass | None
    """With neither, errors of any sort were counted."""
    items: int
    at_risk: int
    """The items that could have had this sort of error."""
    errors: int
    expected: float
    p_value: float
    summary: str
    advice: str
    examples: list[Excerpt]
    alike: list[Named]

    @property
    def fault(self) -> str:
        return "misses" if self.missed else "false_alarms" if self.flagged else "errors"

    @property
    def label(self) -> RunClass | None:
        return self.missed or self.flagged


def findings(run: Run, search: SliceSearch) -> list[Finding]:
    classes = dict(enumerate(classes_of(run)))
    texts = _texts(run, [id for each in search.found for id in each["examples"]])
    page = "run-cases" if run.project.item_kind == "pair" else "run-items"

    def named(found: dict[str, Any], **classes: RunClass | None) -> Named:
        query = {"slice": found["key"], "outcome": "wrong"}
        query |= {name: each.key for name, each in classes.items() if each}
        address = reverse(page, args=[run.project.slug, run.number], query=query)
        return Named(found["key"], found["kind"], say(found["name"]), address)

    def finding(found: dict[str, Any]) -> Finding:
        missed, flagged = classes.get(found["truth"]), classes.get(found["predicted"])
        examples = dict.fromkeys(
            _excerpt(texts[id], found["word"]) for id in found["examples"] if id in texts
        )
        return Finding(
            **vars(named(found, truth=missed, predicted=flagged)),
            **{name: found[name] for name in ("items", "at_risk", "errors", "expected", "p_value")},
            missed=missed,
            flagged=flagged,
            summary=say(_summary(found, missed, flagged)),
            advice=say(advice_for(found["kind"], run.project.item_kind == "pair", missed, flagged)),
            examples=list(examples)[:EXAMPLES],
            alike=[named(each) for each in found["alike"]],
        )

    return [finding(each) for each in search.found]


def _summary(found: dict[str, Any], missed: RunClass | None, flagged: RunClass | None) -> Message:
    expected = found["expected"]
    values = {
        "errors": f"{found['errors']:,}",
        "size": f"{found['at_risk']:,}",
        "expected": f"{expected:,.{int(expected < 10)}f}",
    }
    if missed:
        return Message(
            "The model missed %(errors)s of the %(size)s that are “%(label)s”. "
            "At the rate elsewhere it would miss %(expected)s.",
            values | {"label": missed.label.name},
        )
    if flagged:
        return Message(
            "The model answered “%(label)s” for %(errors)s of the %(size)s that are not. "
            "At the rate elsewhere it would do so for %(expected)s.",
            values | {"label": flagged.label.name},
        )
    return Message(
        "The model was wrong on %(errors)s of %(size)s. "
        "At the rate elsewhere, for the same labels, it would be wrong on %(expected)s.",
        values,
    )


def _texts(run: Run, ids: list[int]) -> dict[int, str]:
    if run.project.item_kind != "pair":
        return {id: item.text for id, item in surviving_items(run, ids).items()}
    from modeling.verification.case_texts import read_texts
    from modeling.verification.tested import case_results

    results = case_results(run)
    texts = read_texts(run.project, [results[id].questioned for id in ids])
    return {id: text.original for id, text in zip(ids, texts, strict=True) if text}


def _excerpt(text: str, lemma: str) -> Excerpt:
    """Around the first use of the word, in whatever form."""
    at = to = 0
    if lemma:
        from modeling.text.analysis import Text

        read = Text(text[:_SEARCHED])
        uses = (span for word, span in zip(read.words, read.spans, strict=True) if word.lemma == lemma)
        at, to = next(uses, (0, 0))
    start = max(min(at - _EXCERPT // 2, len(text) - _EXCERPT), 0)
    end = max(start + _EXCERPT, to)
    return Excerpt("…" * (start > 0) + text[start:at], text[at:to], text[to:end] + "…" * (end < len(text)))
