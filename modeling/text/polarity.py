"""Finding positive and negative expressions in a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from operator import attrgetter, itemgetter

from modeling.text.morphemes import Morpheme
from modeling.text.negation import read_negations
from modeling.text.spelling import expression_key, is_degree, spellings

# Particles and adverbs are passed over inside a phrase, so a search needs an end of its own.
_LONGEST = 24
_INTENSIFIERS = frozenset({"糞", "くそ", "クソ", "馬鹿", "バカ", "ばか", "阿呆"})


@dataclass(frozen=True, slots=True)
class Expression:
    first: int
    last: int
    """Indices of its first and last morpheme, with the negation."""
    start: int
    end: int
    polarity: int
    """1 or -1, after negation."""
    negated: bool
    """Whether negation turned it round; a double negation does not."""


class Lexicon:
    """Expressions with polarity 1 or -1. One with 0 is neither, and hides the shorter ones within it."""

    def __init__(self, entries: Mapping[str, int]) -> None:
        self.entries = dict(entries)
        self._by_spelling, self._as_written = _indexes(tuple(self.entries.items()))

    def find(self, morphemes: Sequence[Morpheme]) -> list[Expression]:
        """From left to right, taking the longest entry at each place."""
        return self.find_spelt(morphemes, spellings(morphemes), list(map(attrgetter("surface"), morphemes)))

    def find_spelt(
        self, morphemes: Sequence[Morpheme], spelt: Sequence[str], written: Sequence[str]
    ) -> list[Expression]:
        """For a caller that remembers each word's spelling and surface."""
        found = []
        free = 0
        by_spelling = self._by_spelling.openings(morphemes, spelt)
        as_written = self._as_written.openings(morphemes, written)
        for first in sorted({*by_spelling, *as_written}):
            if first < free:
                continue
            # Sudachi may read an entry one way alone and another in a sentence, so its letters match too.
            matches = self._by_spelling.matches(morphemes, spelt, first)
            matches += [
                match
                for match in self._as_written.matches(morphemes, written, first)
                if _stands_alone(morphemes, first, match[0])
            ]
            if not matches:
                continue
            last, polarity = max(matches, key=itemgetter(0))
            if polarity and not (first == last and _intensifies(morphemes, first)):
                negations, last = read_negations(morphemes, spelt, last)
                negated = negations % 2 == 1
                span = morphemes[first].start, morphemes[last].end
                found.append(Expression(first, last, *span, -polarity if negated else polarity, negated))
            free = last + 1
        return found


class _Index:
    def __init__(self, polarities: dict[str, int]) -> None:
        self.polarities = polarities
        self.beginnings = {key[:end] for key in polarities for end in range(1, len(key) + 1)}

    def openings(self, words: Sequence[Morpheme], spelt: Sequence[str]) -> list[int]:
        """Where `matches` is worth asking: two words rule out most places."""
        begun, after = self.beginnings, [*spelt[1:], ""]
        return [
            i
            for i, own in enumerate(spelt)
            if (key := own or words[i].normal) in begun
            and (key + after[i] in begun or key in self.polarities or is_degree(after[i]))
        ]

    def matches(self, words: Sequence[Morpheme], spelt: Sequence[str], first: int) -> list[tuple[int, int]]:
        """The last morpheme and the polarity of each entry that starts at `first`."""
        key = spelt[first] or words[first].normal
        if key not in self.beginnings:
            return []
        found = [(first, self.polarities[key])] if key in self.polarities else []
        for i in range(first + 1, min(first + _LONGEST, len(spelt))):
            if (whole := key + (spelt[i] or words[i].normal)) in self.polarities:
                found.append((i, self.polarities[whole]))
            if key + spelt[i] in self.beginnings:
                key += spelt[i]
            elif not is_degree(spelt[i]):
                break
        return found


def starter_entries() -> dict[str, int]:
    """The model-labelled lexicon that ships with Miwake. Insults count as negative."""
    lists = {"negative": -1, "positive": 1, "insults": -1, "neutral": 0}
    return {expression: polarity for name, polarity in lists.items() for expression in _read(name)}


def starter_insults() -> list[str]:
    return list(_read("insults"))


def _stands_alone(words: Sequence[Morpheme], first: int, last: int) -> bool:
    """False for letters that belong to a verb: the たわけ of 始めたわけ, the 死ね of 死ねない."""
    if first and words[first].pos[0] == "助動詞" and words[first - 1].pos[5].startswith("連用形"):
        return False
    if last + 1 == len(words) or not words[last].pos[5].startswith(("未然形", "連用形", "仮定形")):
        return True
    after = words[last + 1]
    return after.normal in ("だ", "です", "や") or not (
        after.pos[0] == "助動詞" or after.pos[1] == "接続助詞"
    )


def _intensifies(words: Sequence[Morpheme], place: int) -> bool:
    """As クソ does in クソうまい, and does not in クソみたい."""
    if words[place].normal not in _INTENSIFIERS or place + 1 == len(words):
        return False
    after = words[place + 1]
    return after.pos[0] in ("形容詞", "形状詞") and after.pos[1] != "助動詞語幹" and after.normal != "無い"


@lru_cache(maxsize=8)
def _indexes(entries: tuple[tuple[str, int], ...]) -> tuple[_Index, _Index]:
    # Sorted, so that two spellings that disagree are settled the same way however they were stored.
    by_spelling = {expression_key(expression): polarity for expression, polarity in sorted(entries)}
    return _Index(by_spelling), _Index(dict(entries))


@cache
def _read(name: str) -> tuple[str, ...]:
    text = (files("modeling.text") / "lexicon" / f"{name}.txt").read_text(encoding="utf-8")
    return tuple(word for line in text.splitlines() if not line.startswith("#") for word in line.split())
