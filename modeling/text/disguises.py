"""Undoing the spellings that slip a word past a filter: ﾊﾞｶ, バ カ, バーーカ, バカカカ."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from modeling.text import vectors
from modeling.text.words import BLANK, fold

_LONGEST_WORD = 20
# A space is kept only where it parts two Latin words.
_SPACE = re.compile(r"(?<![a-z]{2}) | (?![a-z]{2})")
_DASHES = re.compile(r"(?<=[^\W\da-z])[ー〜~]+")
# すげー and うぜー are words, and katakana has long vowels of its own.
_STRETCH = re.compile(r"(?<![ァ-ヶえけげせぜてでねへべめれ])ー")
_REPEAT = re.compile(r"(\D)\1+")
_KATAKANA = re.compile(r"[ァ-ヶー]{3,}")
_DOUBLED = re.compile(r"(.)\1")
_OFTEN_DOUBLE = re.compile(r"[あいえおかきこさしすたつてでとなのはまもァ-ヶa-vx-z]")
_WITH_MARKS = re.compile(".[ﾞﾟ\u3099\u309a\u0300-\u036f]*", re.DOTALL)
_LONGEST_DISGUISE = 200


def undisguise(text: str) -> str:
    """Levels width and case, and drops white space and the letters that only stretch or repeat."""
    letters = _SPACE.sub("", BLANK.sub(" ", fold(text)))
    letters = _REPEAT.sub(_shortened, _STRETCH.sub("", _DASHES.sub("ー", letters)))
    return _KATAKANA.sub(_known_spelling, letters)


def disguised_spans(text: str, letters: str, lengths: Sequence[int]) -> list[tuple[int, int]]:
    """Where words of these lengths, cut from `undisguise(text)`, start and end in the text.

    A word takes the letters that stretch or repeat it. One that is only white space gets an empty span.
    """
    bounds = [0, *accumulate(lengths)]
    if letters == text and " " not in text:
        return list(pairwise(bounds))
    spaced = BLANK.sub(" ", text)
    folded = fold(spaced)
    places: Sequence[int] = range(len(text))
    if len(folded) != len(text):
        pieces = [(piece.start(), fold(piece[0])) for piece in _WITH_MARKS.finditer(spaced)]
        folded = "".join([piece for _, piece in pieces])
        places = [start for start, piece in pieces for _ in piece]
    if letters != folded:
        places = [places[at] for at in _align(letters, folded)]
    starts = [places[bound] for bound in bounds[:-1]]
    return [(start, start + len(spaced[start:end].rstrip())) for start, end in pairwise([*starts, len(text)])]


def _align(letters: str, folded: str) -> list[int]:
    """Where each letter stands in the folded text."""
    folded = folded.replace("〜", "ー").replace("~", "ー")
    found, at = [], -1
    for letter in letters.replace("〜", "ー").replace("~", "ー"):
        if (ahead := folded.find(letter, at + 1, at + _LONGEST_DISGUISE)) >= 0:
            at = ahead
        found.append(at if at > 0 else 0)
    return found


def _shortened(run: re.Match[str]) -> str:
    return run[0] if len(run[0]) == 2 and _OFTEN_DOUBLE.match(run[1]) else run[1]


def _known_spelling(run: re.Match[str]) -> str:
    """ホーテル is ホテル, but ビール is not ビル."""
    word = run[0]
    if len(word) > _LONGEST_WORD or not ("ー" in word or _DOUBLED.search(word)):
        return word
    single = _DOUBLED.sub(r"\1", word)
    one_less = [single[:at] + single[at + 1 :] for at, letter in enumerate(single) if letter == "ー"]
    spellings = (word, single, *one_less, single.replace("ー", ""))
    return next((each for each in spellings if vectors.row_of(each) >= 0), word)
