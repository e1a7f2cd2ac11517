"""What a lexicon and a set of sarcasm patterns find in texts. Each text is read once and remembers it.

A text may hold several sentences. Each is then matched between its own neighbours.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np

from annotation.formats.sentences import Span, sentence_spans
from modeling.methods.classifier import PatternReason
from modeling.text.analysis import Text
from modeling.text.hashing import word_key
from modeling.text.morphemes import morphemes
from modeling.text.polarity import Expression, Lexicon, starter_entries
from modeling.text.sarcasm.matching import Matcher
from modeling.text.sarcasm.patterns import Passage, Pattern, built_in_patterns

Finding = TypeVar("Finding")


@dataclass(frozen=True, slots=True)
class TextHit:
    pattern: str
    kind: str
    start: int
    end: int
    negative: tuple[str, ...]

    def reason(self, text: Text, weight: float) -> PatternReason:
        matched = text.original[self.start : self.end]
        return PatternReason(matched, self.start, self.end, weight, self.pattern, self.kind, self.negative)


@dataclass(frozen=True, slots=True, eq=False)
class Polarity:
    positive: list[Span]
    negative: list[Span]
    counts: tuple[int, ...]
    """Positive and negative expressions in the text, then in the sentence before, then in the one after."""
    neighbour_words: list[np.ndarray]
    """The words that were read in those two, as tables of 1-grams, which saves cutting them again."""


def write_rules(entries: Mapping[str, int], patterns: Sequence[Pattern]) -> str:
    """One string, which a model file stores far faster than thousands of entries."""
    rules = {"entries": entries, "patterns": [pattern.to_json() for pattern in patterns]}
    return json.dumps(rules, ensure_ascii=False, sort_keys=True)


class CueReader:
    def __init__(self, entries: Mapping[str, int], patterns: Sequence[Pattern]) -> None:
        self.patterns = {pattern.name: pattern for pattern in patterns}
        self._lexicon = Lexicon(entries)
        self._matcher = Matcher(patterns, self._lexicon)

    @staticmethod
    @lru_cache(maxsize=8)
    def of(rules: str) -> "CueReader":
        """From `write_rules`. The empty string gives the starter lexicon and the built-in patterns."""
        if not rules:
            return CueReader(starter_entries(), built_in_patterns())
        stored = json.loads(rules)
        return CueReader(stored["entries"], [Pattern.from_json(each) for each in stored["patterns"]])

    def descriptions(self) -> dict[str, dict[str, Any]]:
        return {name: {"kind": each.kind, "form": each.readable} for name, each in self.patterns.items()}

    def hits(self, texts: Sequence[Text]) -> list[tuple[TextHit, ...]]:
        """For each text, the first hit of each pattern that matches."""
        return _remembered(texts, self._match)

    def polarity(self, texts: Sequence[Text]) -> list[Polarity]:
        return _remembered(texts, self._weigh)

    def _match(self, texts: Sequence[Text]) -> list[tuple[TextHit, ...]]:
        cut = cache(sentence_spans)
        places: list[tuple[int, int]] = []
        passages: list[Passage] = []
        for row, text in enumerate(texts):
            spans = cut(text.original)
            before, after = _neighbours(text, cut)
            sentences = [before, *(text.original[start:end] for start, end in spans), after]
            places += [(row, start) for start, _ in spans]
            passages += map(Passage, sentences[1:-1], sentences, sentences[2:])
        found: list[dict[str, TextHit]] = [{} for _ in texts]
        for (row, offset), hits in zip(places, self._matcher.match(passages), strict=True):
            for hit in hits:
                name, negative = hit.pattern.name, tuple(each.text for each in hit.negatives)
                placed = TextHit(name, hit.pattern.kind, offset + hit.start, offset + hit.end, negative)
                found[row].setdefault(name, placed)
        return [tuple(hits.values()) for hits in found]

    def _weigh(self, texts: Sequence[Text]) -> list[Polarity]:
        cut, words = cache(sentence_spans), cache(morphemes)

        @cache
        def expressions(sentence: str) -> list[Expression]:
            return self._lexicon.find(words(sentence))

        weighed = []
        for text in texts:
            spans: dict[int, list[Span]] = {1: [], -1: []}
            for start, end in cut(text.original):
                for each in expressions(text.original[start:end]):
                    spans[each.polarity].append((start + each.start, start + each.end))
            neighbours = _neighbours(text, cut)
            around = [
                sum(each.polarity == polarity for each in expressions(sentence))
                for sentence in neighbours
                for polarity in spans
            ]
            keys = [[word_key(word.normal) for word in words(sentence)] for sentence in neighbours]
            tables = [np.array(side, np.uint64).reshape(-1, 1) for side in keys]
            weighed.append(Polarity(spans[1], spans[-1], (len(spans[1]), len(spans[-1]), *around), tables))
        return weighed


def words_within(words: Sequence[Span], spans: Sequence[Span]) -> np.ndarray:
    """Gives 1 for each span to the word in which it begins."""
    places = np.searchsorted([end for _, end in words], [start for start, _ in spans], side="right")
    return np.bincount(places, minlength=len(words))[: len(words)]


def _neighbours(text: Text, cut: Callable[[str], list[Span]]) -> tuple[str, str]:
    """The nearest sentence on each side."""
    before, after = cut(text.before) or [(0, 0)], cut(text.after) or [(0, 0)]
    return text.before[slice(*before[-1])], text.after[slice(*after[0])]


def _remembered(texts: Sequence[Text], find: Callable[[Sequence[Text]], list[Finding]]) -> list[Finding]:
    unread = [text for text in texts if find not in text.findings]
    for text, finding in zip(unread, find(unread), strict=True):
        text.findings[find] = finding
    return [text.findings[find] for text in texts]
