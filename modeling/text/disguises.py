"""Undoing the spellings that slip a word past a filter: ﾊﾞｶ, バ カ, バーーカ, バカカカ."""

import re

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


def undisguise(text: str) -> str:
    """Levels width and case, and drops white space and the letters that only stretch or repeat."""
    letters = _SPACE.sub("", BLANK.sub(" ", fold(text)))
    letters = _REPEAT.sub(_shortened, _STRETCH.sub("", _DASHES.sub("ー", letters)))
    return _KATAKANA.sub(_known_spelling, letters)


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
