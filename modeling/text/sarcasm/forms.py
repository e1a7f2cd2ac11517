"""The language of a pattern's form, which docs/patterns.md describes.

A form is a row of steps. Matching carries the set of reachable places through them, so it never backtracks:
the time is proportional to the length of the form times that of the sentence.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from annotation.messages import Refusal
from modeling.text.sarcasm.spellings import (
    ANY,
    CLASSES,
    CLOSER,
    IN_CLAUSE,
    Spellings,
    normal_spelling,
)
from modeling.text.words import fold

MAX_FORM = 200

Action = Literal["take", "repeat", "not next", "previous", "not previous"]

_GAPS = {"...": ANY, "~": IN_CLAUSE, "〜": IN_CLAUSE, "∼": IN_CLAUSE}
_GAP = re.compile(r"(\.\.\.|[~〜∼$])")
_CLASS = re.compile(r"<[^<>]*>")
_MARKS = re.compile(r"[\[\]()<>*+\\^{}]")
_BRACKETS: tuple[tuple[str, str, Action], ...] = (
    ("!(", ")", "not previous"),
    ("(", ")", "previous"),
    ("[", "]", "repeat"),
    ("!", "", "not next"),
)


@dataclass(frozen=True, slots=True)
class Step:
    action: Action
    phrases: frozenset[str]
    beginnings: frozenset[str]
    """Every prefix of a phrase."""

    def ends(self, words: Sequence[Spellings], place: int) -> Iterator[int]:
        """Where a phrase that starts at `place` can end."""
        read = self.beginnings & words[place] if place < len(words) else None
        while read:
            place += 1
            if not self.phrases.isdisjoint(read):
                yield place
            if place == len(words):
                return
            read = self.beginnings & {so_far + spelling for so_far in read for spelling in words[place]}

    def advance(self, words: Sequence[Spellings], places: dict[int, int]) -> dict[int, int]:
        """`places` maps each place that a match has reached to the latest start that reaches it."""
        if self.action not in ("take", "repeat"):
            return {place: start for place, start in places.items() if self._holds(words, place)}
        repeats = self.action == "repeat"
        reached = dict(places) if repeats else {}
        starts = reached if repeats else places
        for place in range(min(places), len(words)) if repeats else places:
            if place in starts:
                for end in self.ends(words, place):
                    reached[end] = max(starts[place], reached.get(end, 0))
        return reached

    def _holds(self, words: Sequence[Spellings], place: int) -> bool:
        if self.action == "not next":
            return not any(self.ends(words, place))
        follows = place > 0 and not self.phrases.isdisjoint(words[place - 1])
        return follows == (self.action == "previous")


@dataclass(frozen=True, slots=True)
class Form:
    steps: tuple[Step, ...]
    closes: bool
    """Whether the sentence must end there."""
    needs: tuple[frozenset[str], ...]
    """A sentence that matches has a spelling from each of these."""

    def may_match(self, spellings: frozenset[str]) -> bool:
        return not any(map(spellings.isdisjoint, self.needs))

    def find(self, words: Sequence[Spellings]) -> list[tuple[int, int]]:
        """The matches from left to right, each as its first word and the word after its last."""
        opening = next(step for step in self.steps if step.action in ("take", "repeat"))
        places = {
            place: place
            for place, word in enumerate(words)
            if opening.action == "repeat" or not opening.beginnings.isdisjoint(word)
        }
        for step in self.steps:
            if not places:
                return []
            places = step.advance(words, places)
        earliest = len(words) if self.closes else 0
        while earliest and CLOSER in words[earliest - 1]:
            earliest -= 1
        return sorted({start: end for end, start in sorted(places.items()) if end >= earliest}.items())


@lru_cache(maxsize=1024)
def read_form(text: str) -> Form:
    if len(text) > MAX_FORM:
        raise Refusal("A form can be at most %(limit)s characters long.", limit=MAX_FORM)
    parts = _GAP.sub(r" \1 ", fold(text)).split()
    if closes := parts[-1:] == ["$"]:
        parts.pop()
    while parts and parts[0] in _GAPS:
        parts.pop(0)
    while parts and parts[-1] in _GAPS and not closes:
        parts.pop()
    steps = tuple(map(_read_step, parts))
    needs = tuple(step.beginnings for step in steps if step.action == "take")
    if not needs:
        raise Refusal("The form needs at least one word that must occur.")
    return Form(steps, closes, needs)


def _read_step(part: str) -> Step:
    if part == "$":
        raise Refusal("“$” marks the end of the sentence, so it must come last.")
    if part in _GAPS:
        return _step("repeat", {_GAPS[part]})
    action: Action = "take"
    inside = part
    for opening, closing, bracketed in _BRACKETS:
        if part != "!" and part.startswith(opening) and part.endswith(closing):
            action, inside = bracketed, part.removeprefix(opening).removesuffix(closing)
            break
    phrases = set(inside.split("|"))
    if "" in phrases:
        raise Refusal("A word is missing in “%(part)s”. Write “|” without spaces around it.", part=part)
    for name in _CLASS.findall(inside):
        if name not in CLASSES:
            raise Refusal(
                "There is no class %(name)s. Use one of: %(known)s", name=name, known=" ".join(CLASSES)
            )
    if _MARKS.search(_CLASS.sub("", inside)):
        raise Refusal(
            "Cannot read “%(part)s”. Brackets go around a whole part, with no spaces inside, "
            "and regular expressions are not supported.",
            part=part,
        )
    return _step(action, phrases | {normal_spelling(phrase) for phrase in phrases if "<" not in phrase})


def _step(action: Action, phrases: set[str]) -> Step:
    beginnings = {phrase[:length] for phrase in phrases for length in range(1, len(phrase) + 1)}
    return Step(action, frozenset(phrases), frozenset(beginnings))
