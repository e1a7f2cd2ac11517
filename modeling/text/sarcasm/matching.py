"""Finding sarcasm patterns in sentences (Isono, Matsuyoshi and Fukumoto, section 4.3).

The tests run from cheap to dear: spellings, polarity, the form, and last the parse, which only a "Neg +"
pattern needs, and only when a negative expression stands some way before its form.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

from modeling.text.dependencies import Tree, parse_once
from modeling.text.morphemes import Morpheme, morphemes
from modeling.text.polarity import Expression, Lexicon
from modeling.text.sarcasm.forms import Form, read_form
from modeling.text.sarcasm.patterns import Passage, Pattern, Place
from modeling.text.sarcasm.spellings import spellings

__all__ = ["Hit", "Matcher", "Negative", "Passage"]

# "Neg +" looks at no more than a sentence's last words, which bounds the time of a parse.
PARSED_WORDS = 200
# A negative expression may depend on the form directly, or through one other phrase.
MAX_LINKS = 2
# These only turn a clause into a noun (うるさいってことが), so passing through one is not a link.
_NOMINALISERS = {"こと", "事"}
_BATCH = 2000

Parser = Callable[[Sequence[Sequence[str]]], list[Tree]]


@dataclass(frozen=True, slots=True)
class Negative:
    """A negative expression, with its offsets in the sentence that holds it."""

    text: str
    sentence: Place
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Hit:
    pattern: Pattern
    start: int
    end: int
    negatives: tuple[Negative, ...]


class Matcher:
    """Threads may share one."""

    def __init__(self, patterns: Sequence[Pattern], lexicon: Lexicon, parser: Parser = parse_once) -> None:
        self.patterns = tuple(patterns)
        self.lexicon = lexicon
        self._forms = [read_form(pattern.form) for pattern in patterns]
        self._parser = parser

    def match(self, passages: Sequence[Passage]) -> list[list[Hit]]:
        """For each passage, one hit for each pattern that matches, in the order of the patterns."""
        batches = (passages[start : start + _BATCH] for start in range(0, len(passages), _BATCH))
        return list(chain.from_iterable(map(self._match_batch, batches)))

    def _match_batch(self, passages: Sequence[Passage]) -> list[list[Hit]]:
        read = cache(lambda text: _Sentence(text, self.lexicon))
        found = [list(self._candidates(passage, read)) for passage in passages]
        unsure = list(dict.fromkeys(each.sentence for each in chain(*found) if each.needs_parse))
        words = [[word.surface for word in sentence.words[sentence.window :]] for sentence in unsure]
        trees = dict(zip(unsure, self._parser(words), strict=True))
        return [_first_hits(candidates, trees) for candidates in found]

    def _candidates(self, passage: Passage, read: Callable[[str], "_Sentence"]) -> Iterator["_Candidate"]:
        target = read(passage.text)
        holders = {
            "before": passage.before,
            "after": passage.after,
            "target": passage.text,
            None: passage.text,
        }
        for pattern, form in zip(self.patterns, self._forms, strict=True):
            if not holders[pattern.negative] or not form.may_match(target.vocabulary):
                continue
            if pattern.negative == "target":
                for first, stop in target.find(form):
                    if negatives := target.negatives_before(first):
                        yield _Candidate(pattern, target, first, stop, target, negatives)
                continue
            neighbour = read(holders[pattern.negative] if pattern.negative else "")
            if pattern.negative is None or neighbour.negatives:
                for first, stop in target.find(form)[:1]:
                    yield _Candidate(pattern, target, first, stop, neighbour, neighbour.negatives)


class _Sentence:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.words = morphemes(text)
        self.window = max(0, len(self.words) - PARSED_WORDS)
        self._lexicon = lexicon
        self._spellings = list(map(spellings, self.words))
        self.vocabulary = frozenset().union(*self._spellings)
        self._before: dict[int, list[Expression]] = {}

    def find(self, form: Form) -> list[tuple[int, int]]:
        return form.find(self._spellings)

    @cached_property
    def negatives(self) -> list[Expression]:
        return self._negatives_in(self.words)

    def negatives_before(self, place: int) -> list[Expression]:
        """Their words count from `window`. The form is cut off, or its own ない would flip them."""
        if place <= self.window:
            return []
        if place not in self._before:
            self._before[place] = self._negatives_in(self.words[self.window : place])
        return self._before[place]

    def _negatives_in(self, words: Sequence[Morpheme]) -> list[Expression]:
        return [expression for expression in self._lexicon.find(words) if expression.polarity < 0]


@dataclass(frozen=True, slots=True)
class _Candidate:
    """A match of a form, whose dependencies are still to be checked."""

    pattern: Pattern
    sentence: _Sentence
    first: int
    stop: int
    holder: _Sentence
    negatives: list[Expression]

    @property
    def needs_parse(self) -> bool:
        return self.pattern.negative == "target" and not self._touches(self.negatives[-1])

    def hit(self, tree: Tree | None) -> Hit | None:
        negatives = self.negatives
        if self.pattern.negative == "target":
            if tree and self.needs_parse:
                negatives = [expression for expression in negatives if self._depends(expression, tree)]
            else:
                negatives = negatives[-1:]
            if not negatives:
                return None
        place = self.pattern.negative or "target"
        found = (Negative(self.holder.text[n.start : n.end], place, n.start, n.end) for n in negatives)
        words = self.sentence.words
        return Hit(self.pattern, words[self.first].start, words[self.stop - 1].end, tuple(found))

    def _touches(self, expression: Expression) -> bool:
        return expression.end >= self.sentence.words[self.first - 1].end

    def _depends(self, expression: Expression, tree: Tree) -> bool:
        window = self.sentence.window
        goal = set(tree.phrases[self.first - window : self.stop - window])
        phrase, links = tree.phrases[expression.last], 0
        while phrase not in goal:
            if links == MAX_LINKS or tree.heads[phrase] == phrase:
                return False
            links += self.sentence.words[window + phrase].normal not in _NOMINALISERS
            phrase = tree.heads[phrase]
        return True


def _first_hits(candidates: list[_Candidate], trees: dict[_Sentence, Tree]) -> list[Hit]:
    hits: dict[Pattern, Hit] = {}
    for candidate in candidates:
        if candidate.pattern not in hits and (hit := candidate.hit(trees.get(candidate.sentence))):
            hits[candidate.pattern] = hit
    return list(hits.values())
