"""Habits of writing that one can check by eye: sentence endings, what precedes a comma, and particles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.formats.sentences import sentence_spans
from modeling.text.morphemes import morphemes

# Everyone uses these, so sharing them says nothing.
PLAIN_PARTICLES = frozenset("がをにのはでともてへか")
FUNCTION_WORDS = ("助詞", "助動詞")
MARKS = ("補助記号", "記号")
ENDING_WORDS = 2
# Used less often than this, a habit may be missing from the other side by chance.
ONE_SIDED_FROM = 2

Habit = tuple[str, str]
"""Its kind ("ending", "comma" or "particle") and its form."""


@dataclass(frozen=True)
class Piece:
    text: str
    # "shared", "one-sided", or empty for ordinary text.
    mark: str = ""


@dataclass(frozen=True)
class Comparison:
    references: list[list[Piece]]
    questioned: list[Piece]
    # Kind, form, count in the references, count in the questioned text; commonest first.
    shared: list[tuple[str, str, int, int]]
    one_sided: list[tuple[str, str, int, int]]


def compare_habits(references: Sequence[str], questioned: str) -> Comparison:
    texts = [*references, questioned]
    found = [list(_habits(text)) for text in texts]
    known = Counter(habit for each in found[:-1] for habit, _, _ in each)
    asked = Counter(habit for habit, _, _ in found[-1])
    marks = {
        habit: "shared" if known[habit] and asked[habit] else "one-sided"
        for habit, count in (known + asked).most_common()
        if count >= ONE_SIDED_FROM
    }
    *pieces, last = [_pieces(text, each, marks) for text, each in zip(texts, found, strict=True)]
    shared, one_sided = (
        [(*habit, known[habit], asked[habit]) for habit, mark in marks.items() if mark == wanted]
        for wanted in ("shared", "one-sided")
    )
    return Comparison(pieces, last, shared, one_sided)


def _habits(text: str) -> Iterator[tuple[Habit, int, int]]:
    """In order, and never overlapping."""
    for start, end in sentence_spans(text):
        words = morphemes(text[start:end])
        tail = len(words)
        while tail and (words[tail - 1].pos[0] in MARKS or words[tail - 1].normal.lower() in ("w", "笑")):
            tail -= 1
        for _ in range(ENDING_WORDS):
            tail -= bool(tail and words[tail - 1].pos[0] in FUNCTION_WORDS)
        for word, following in zip(words[:tail], [*words[1:], None], strict=False):
            if (
                word.pos[0] in (*FUNCTION_WORDS, "接続詞", "副詞")
                and following
                and following.pos[1] == "読点"
            ):
                yield ("comma", word.surface + following.surface), start + word.start, start + following.end
            elif word.pos[0] == "助詞" and word.surface not in PLAIN_PARTICLES:
                yield ("particle", word.surface), start + word.start, start + word.end
        if tail < len(words):
            first = start + words[tail].start
            yield ("ending", text[first:end]), first, end


def _pieces(text: str, found: list[tuple[Habit, int, int]], marks: dict[Habit, str]) -> list[Piece]:
    pieces, done = [], 0
    for habit, start, end in found:
        if habit in marks and start >= done:
            pieces += [Piece(text[done:start]), Piece(text[start:end], marks[habit])]
            done = end
    return [*pieces, Piece(text[done:])]
