"""A text without its disguises, cut by Sudachi, with each word's vector and tones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from modeling.text import spelling, tones, vectors
from modeling.text.disguises import undisguise
from modeling.text.hashing import word_key
from modeling.text.morphemes import Morpheme, tokenizer

# Sudachi refuses more than 49,149 bytes.
_PIECE = 4000
_MOST_REMEMBERED = 2**16
_FUNCTION_WORDS = frozenset({"助詞", "助動詞", "補助記号", "記号", "空白"})


class _Word(NamedTuple):
    morpheme: Morpheme
    length: int
    key: int
    row: int
    content: bool
    surface: str
    spelling: str
    heeds_neighbours: bool


_remembered: dict[tuple[str, int], _Word] = {}


@dataclass(frozen=True, slots=True)
class Reading:
    """Each tuple has one entry a word."""

    letters: str
    surfaces: tuple[str, ...]
    lengths: tuple[int, ...]
    keys: tuple[int, ...]
    """Stand for the normal forms."""
    rows: tuple[int, ...]
    """Of `vectors.table()`, or -1."""
    content: tuple[bool, ...]
    listed: list[tuple[int, int]]
    """The word and the tone, wherever the starter lexicon finds one. Negation turns a tone round."""


def read(texts: Sequence[str]) -> list[Reading]:
    """Each step takes all the texts in turn, which keeps its code and tables in the processor's cache."""
    plain = list(map(undisguise, texts))
    cut = tokenizer("normalized_form", "dictionary_form", "pos").tokenize
    known, reused = _remembered.get, cut("")
    words = [
        [
            known((found.raw_surface(), found.word_id())) or _remember(found)
            for start in range(0, len(each), _PIECE)
            for found in cut(each[start : start + _PIECE], out=reused)
        ]
        for each in plain
    ]
    return list(map(_reading, plain, words))


def _reading(letters: str, words: list[_Word]) -> Reading:
    if not words:
        return Reading("", (), (), (), (), (), [])
    morphemes, lengths, keys, rows, content, written, spelt, heeding = zip(*words, strict=True)
    settled = spelling.among_neighbours(morphemes, list(spelt)) if any(heeding) else spelt
    listed = []
    for each in tones.lexicon().find_spelt(morphemes, settled, written):
        listed.append((each.first, int(each.polarity < 0)))
        if "".join([word.normal for word in morphemes[each.first : each.last + 1]]) in tones.insults():
            listed.append((each.first, 2))
    return Reading(letters, written, lengths, keys, rows, content, listed)


def _remember(found: Any) -> _Word:
    """Asking Sudachi about a word takes longer than cutting it out."""
    if len(_remembered) >= _MOST_REMEMBERED:
        _remembered.clear()
    surface, normal, pos = found.raw_surface(), found.normalized_form(), found.part_of_speech()
    morpheme = Morpheme(surface, normal, found.dictionary_form(), pos, 0, 0)
    key = word_key(normal)
    word = _Word(
        morpheme,
        len(surface),
        key,
        vectors.row_of_key(key),
        pos[0] not in _FUNCTION_WORDS,
        surface,
        spelling.alone(morpheme),
        spelling.heeds_neighbours(morpheme),
    )
    _remembered[surface, found.word_id()] = word
    return word
