"""A text as rows of units (characters, words, sentences), which the views count."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from modeling.text.analysis import Text
from modeling.text.hashing import word_key
from modeling.text.masking import is_content
from modeling.text.words import Word

KANJI = re.compile("[々\u3400-\u9fff\uf900-\ufaff]")
COMMA = re.compile("[、，､]")
_KATAKANA = re.compile("[ァ-ー]")
_SENTENCE = re.compile(r"[^\s。．！？!?][^\r\n。．！？!?]*[。．！？!?]*[」』）)]*")
_ROWS = (
    "あいうえおぁぃぅぇぉゔ",
    "かきくけこがぎぐげご",
    "さしすせそざじずぜぞ",
    "たちつてとだぢづでどっ",
    "なにぬねの",
    "はひふへほばびぶべぼぱぴぷぺぽ",
    "まみむめも",
    "やゆよゃゅょ",
    "らりるれろ",
    "わゐゑをんゎ",
)
_ROW_OF = {kana: f"{row[0]}行" for row in _ROWS for kana in row}
_HIRAGANA = re.compile(f"[{''.join(_ROWS)}]")
_BEFORE_COMMA = re.compile(rf"\S(?={COMMA.pattern})")

_key = lru_cache(maxsize=2**16)(word_key)


@dataclass(frozen=True, eq=False)
class Units:
    names: Sequence[str]
    spans: Callable[[], Sequence[tuple[int, int]]]
    """Their places in the original. Only evidence needs them."""

    @property
    def keys(self) -> np.ndarray:
        if isinstance(self.names, str):
            return np.frombuffer(self.names.encode("utf-32-le", "replace"), "<u4")
        return np.fromiter(map(_key, self.names), np.uint64, len(self.names))


def characters(text: Text) -> Units:
    """As written, spacing and width included, but a line break is the same on every system."""
    original = text.original
    return Units(
        original.replace("\r", ""), lambda: [(at, at + 1) for at, each in enumerate(original) if each != "\r"]
    )


def printed_characters(text: Text) -> Units:
    original = text.original
    return Units("".join(original.split()), lambda: [each.span() for each in re.finditer(r"\S", original)])


def masked_characters(text: Text) -> Units:
    """Every kanji reads 漢 and every katakana カ, which hides most of the topic."""
    plain = characters(text)
    return Units(_KATAKANA.sub("カ", KANJI.sub("漢", str(plain.names))), plain.spans)


def characters_before_commas(text: Text) -> Units:
    found = list(_BEFORE_COMMA.finditer(text.original))
    return Units("".join(each[0] for each in found), lambda: [each.span() for each in found])


def hiragana_rows(text: Text) -> Units:
    rows = [_ROW_OF[kana] for kana in _HIRAGANA.findall(text.original)]
    return Units(rows, lambda: [each.span() for each in _HIRAGANA.finditer(text.original)])


def words(text: Text) -> Units:
    return Units([word.normal for word in text.words], lambda: text.spans)


def masked_words(text: Text) -> Units:
    """A content word gives way to its part of speech."""
    return Units([_masked(word.normal, word.pos, word.subclass) for word in text.words], lambda: text.spans)


def word_classes(text: Text) -> Units:
    """Parts of speech with their subclasses. Punctuation stays as it is."""
    names = [word.normal if word.pos == "記号" else _class(word.pos, word.subclass) for word in text.words]
    return Units(names, lambda: text.spans)


def parts_of_speech(text: Text) -> Units:
    return Units([word.pos for word in text.words], lambda: text.spans)


def first_parts_of_speech(text: Text) -> Units:
    return _at_edge(text, 0)


def last_parts_of_speech(text: Text) -> Units:
    return _at_edge(text, 1)


def per_sentence(counted: re.Pattern[str]) -> Callable[[Text], Units]:
    """Each sentence is named by how many of these it has."""

    def read(text: Text) -> Units:
        found = list(_SENTENCE.finditer(text.original))
        names = [str(len(counted.findall(each[0]))) for each in found]
        return Units(names, lambda: [each.span() for each in found])

    return read


def _at_edge(text: Text, edge: int) -> Units:
    """The first (0) or last (1) word of each sentence, punctuation aside."""
    kept: list[tuple[Word, tuple[int, int]]] = [
        pair for pair in zip(text.words, text.spans, strict=True) if pair[0].pos != "記号"
    ]
    starts = np.array([span[0] for _, span in kept], int)
    ranges = starts.searchsorted([each.span() for each in _SENTENCE.finditer(text.original)]).tolist()
    chosen = [kept[(first, end - 1)[edge]] for first, end in ranges if end > first]
    return Units([word.pos for word, _ in chosen], lambda: [span for _, span in chosen])


@lru_cache(maxsize=2**16)
def _masked(normal: str, pos: str, subclass: str) -> str:
    return _class(pos, subclass) if is_content(normal, pos, subclass) else normal


@lru_cache(maxsize=2**8)
def _class(pos: str, subclass: str) -> str:
    return f"〈{pos}・{subclass}〉" if subclass else f"〈{pos}〉"
