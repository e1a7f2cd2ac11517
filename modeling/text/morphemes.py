"""Cutting Japanese as GiNZA does (Sudachi, core dictionary, split mode C), without loading spaCy."""

import re
import threading
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import sudachipy


# Sudachi refuses 65,536 bytes once normalised, and one character can normalise to 33.
_PIECE = re.compile(r".{1,1900}(?:[。\n]|\Z)|.{1,1900}", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_SPACE = ("空白", "*", "*", "*", "*", "*")

_thread = threading.local()


class Morpheme(NamedTuple):
    surface: str
    normal: str
    """Sudachi's normalised form: すげー and すごかっ are both 凄い."""
    lemma: str
    pos: tuple[str, ...]
    """Four levels of part of speech, the conjugation type and the conjugated form; "*" for none."""
    start: int
    end: int


def morphemes(text: str) -> tuple[Morpheme, ...]:
    """GiNZA's tokens. As there, a run of white space is one, less a plain space that follows a word.

    A text of over 1,900 characters is cut in pieces first, at the end of a sentence where there is one.
    """
    cut = tokenizer("normalized_form", "dictionary_form", "pos").tokenize
    found: list[Morpheme] = []
    for piece in _PIECE.finditer(_SURROGATE.sub("\ufffd", text)):
        offset = piece.start()
        for word in cut(piece[0]):
            start, end = offset + word.begin(), offset + word.end()
            if (surface := text[start:end]).strip():
                if start > (found[-1].end if found else 0):
                    _add_space(found, text, start)
                normal, lemma = word.normalized_form(), word.dictionary_form()
                found.append(Morpheme(surface, normal, lemma, word.part_of_speech(), start, end))
    _add_space(found, text, len(text))
    return tuple(found)


def tokenizer(*fields: str) -> "sudachipy.Tokenizer":
    """This thread's tokenizer that reads these fields of a word. A tokenizer serves one thread."""
    mine = vars(_thread)
    name = " ".join(fields)
    if name not in mine:
        mine[name] = _dictionary().create("C", fields=set(fields))
    return mine[name]


def release_dictionary() -> None:
    """Its 170 MB leave memory once no other thread uses it. It opens again when it is next needed."""
    vars(_thread).clear()
    _dictionary.cache_clear()


def _add_space(found: list[Morpheme], text: str, end: int) -> None:
    start = found[-1].end + text.startswith(" ", found[-1].end) if found else 0
    if space := text[start:end]:
        found.append(Morpheme(space, space, space, _SPACE, start, end))


@cache
def _dictionary() -> "sudachipy.Dictionary":
    import sudachipy

    return sudachipy.Dictionary()
