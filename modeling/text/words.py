"""Cutting Japanese into words, with MeCab and IPAdic."""

import csv
import re
import threading
import unicodedata
from dataclasses import dataclass

import fugashi
import ipadic

from modeling.text.hashing import word_key

# MeCab stops at a NUL, fails on a lone surrogate, and takes CR and invisible characters for words.
BLANK = re.compile("[\\s\x00-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
# MeCab takes quadratic time on a long run of one kind of character, and crashes on a very long text.
_PIECE = re.compile(r".{1,1000}(?:[。 ]|\Z)|.{1,1000}")
_MOST_REMEMBERED = 2**17
_FUNCTIONAL = frozenset({"助詞", "助動詞", "副詞", "接続詞", "記号"})
_FUNCTIONAL_NOUNS = frozenset({"代名詞", "数"})

_thread = threading.local()


@dataclass(frozen=True, slots=True)
class Word:
    surface: str
    """As written."""
    normal: str
    """As written, but for width and case."""
    lemma: str
    """The dictionary form, in the same width and case as `normal`."""
    pos: str
    subclass: str
    key: int
    """Stands for `normal`."""
    content_key: int
    """Stands for `lemma`, or is 0 for a word that only serves the grammar, a number or a symbol."""


def fold(text: str) -> str:
    """Levels width and case."""
    return unicodedata.normalize("NFKC", text).lower()


def cut(text: str) -> tuple[Word, ...]:
    """The words in order. White space, control characters and invisible ones belong to no word."""
    # A tagger serves one thread.
    if not hasattr(_thread, "tagger"):
        _thread.tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)
    # Splitting the printed output is five times as fast as reading the nodes, and MeCab's own format
    # prints faster than any that picks fields.
    lines = []
    for piece in _PIECE.findall(BLANK.sub(" ", text)):
        # The last line is "EOS".
        lines += _thread.tagger.parse(piece).split("\n")[:-1]
    return tuple(map(_remembered.__getitem__, lines))


class _Words(dict[str, Word]):
    """By MeCab's line. An LRU cache takes twice as long to answer."""

    def __missing__(self, line: str) -> Word:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        word = self[line] = _word(line)
        return word


_remembered = _Words()


def _word(line: str) -> Word:
    surface, features = line.split("\t")
    fields = next(csv.reader([features])) if '"' in features else features.split(",")
    pos, subclass, lemma = fields[0].strip("*"), fields[1].strip("*"), fields[6].strip("*")
    normal, lemma = fold(surface), fold(lemma or surface)
    key = word_key(normal)
    if pos in _FUNCTIONAL or subclass in _FUNCTIONAL_NOUNS:
        return Word(surface, normal, lemma, pos, subclass, key, 0)
    return Word(surface, normal, lemma, pos, subclass, key, key if lemma == normal else word_key(lemma))
