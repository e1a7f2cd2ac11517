"""Undoing the spellings that slip a word past a filter: ﾊﾞｶ, バ カ, バーーカ, バカカカ."""

import re
from collections.abc import Callable, Sequence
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
    letters = BLANK.sub(" ", fold(text))
    # A pattern that starts by looking behind is tried at every letter, so it is run only where it can match.
    if " " in letters:
        letters = _SPACE.sub("", letters)
    if "ー" in letters or "〜" in letters or "~" in letters:
        letters = _STRETCH.sub("", _DASHES.sub("ー", letters))
    letters = _REPEAT.sub(_shortened, letters)
    return _KATAKANA.sub(_known_spelling, letters)


def span_finder(text: str, letters: str, lengths: Sequence[int]) -> Callable[[int], tuple[int, int]]:
    """Tells where the nth of the words of these lengths, cut from `undisguise(text)`, stands in the text.

    A word takes the letters that stretch or repeat it. One that is only white space gets an empty span.
    """
    bounds = [0, *accumulate(lengths)]
    if letters == text and " " not in text:
        return lambda word: (bounds[word], bounds[word + 1])
    spaced = BLANK.sub(" ", text)
    folded = fold(spaced)
    places = []
    if len(folded) != len(text):
        pieces = [(piece.start(), fold(piece[0])) for piece in _WITH_MARKS.finditer(spaced)]
        folded = "".join([piece for _, piece in pieces])
        places = [start for start, piece in pieces for _ in piece]
    starts = bounds[:-1] if letters == folded else _align(letters, folded, bounds)
    if places:
        starts = [places[start] for start in starts]
    starts.append(len(text))
    return lambda word: (starts[word], starts[word] + len(spaced[starts[word] : starts[word + 1]].rstrip()))


def _align(letters: str, folded: str, bounds: Sequence[int]) -> list[int]:
    """Where each word's first letter stands in the folded text."""
    letters = letters.replace("〜", "ー").replace("~", "ー")
    folded = folded.replace("〜", "ー").replace("~", "ー")
    found, at = [], -1
    for start, end in pairwise(bounds):
        # Most words follow straight on, as they are.
        if start < end and folded.startswith(letters[start:end], at + 1):
            found.append(at + 1)
            at += end - start
            continue
        # So do most of the rest, after a line break.
        if start < end and letters[start] != " " and folded.startswith(" " + letters[start:end], at + 1):
            found.append(at + 2)
            at += end - start + 1
            continue
        first = _next_place(folded, letters[start], at)
        found.append(max(first, 0))
        for letter in letters[start:end]:
            at = _next_place(folded, letter, at)
    return found


def _next_place(folded: str, letter: str, at: int) -> int:
    return max(folded.find(letter, at + 1, at + _LONGEST_DISGUISE), at)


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
