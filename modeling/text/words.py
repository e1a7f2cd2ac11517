"""Cutting Japanese into words, with MeCab and IPAdic."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import fugashi
import ipadic

from modeling.text.hashing import word_key

# MeCab stops at a NUL, fails on a lone surrogate, and takes CR and invisible characters for words.
BLANK = re.compile("[\\s\x00-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
# MeCab takes quadratic time on a long run of one kind of character, and crashes on a very long text.
_PIECE = re.compile(r".{1,1000}(?:[。 ]|\Z)|.{1,1000}")
_LINE = r'"%m\\t%f[6]\\t%f[0]\\t%f[1]\\n"'
_UNKNOWN_LINE = r'"%m\\t%m\\t%f[0]\\t%f[1]\\n"'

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


def fold(text: str) -> str:
    """Levels width and case."""
    return unicodedata.normalize("NFKC", text).lower()


def cut(text: str) -> tuple[Word, ...]:
    """The words in order. White space, control characters and invisible ones belong to no word."""
    # A tagger serves one thread.
    if not hasattr(_thread, "tagger"):
        _thread.tagger = fugashi.GenericTagger(f'{ipadic.MECAB_ARGS} -F {_LINE} -U {_UNKNOWN_LINE} -E " "')
    # Splitting the printed output is five times as fast as reading the nodes.
    pieces = _PIECE.findall(BLANK.sub(" ", text))
    return tuple(_word(line) for piece in pieces for line in _thread.tagger.parse(piece).splitlines())


@lru_cache(maxsize=2**16)
def _word(line: str) -> Word:
    # IPAdic prints nothing for a missing subclass, and fugashi strips the last line's trailing tab.
    surface, lemma, pos, subclass = [*line.split("\t"), ""][:4]
    normal = fold(surface)
    return Word(surface, normal, fold(lemma), pos, subclass, word_key(normal))
