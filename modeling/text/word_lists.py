"""Finding listed words in a text: whole words only, so that バカ does not match バカンス."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from modeling.text.words import cut, fold

INFLECTING = ("動詞", "形容詞")


@dataclass(frozen=True)
class Match:
    word: str
    start: int
    end: int


class WordMatcher:
    """Width, case and spaces make no difference, and a verb or adjective matches in any inflection."""

    def __init__(self, words: Iterable[str]) -> None:
        self._listed: dict[str, str] = {}
        stems = set()
        for word in words:
            if parts := cut(word):
                letters = "".join(part.normal for part in parts)
                self._listed.setdefault(letters, word)
                stems.add(letters[:-1] if parts[-1].pos in INFLECTING and len(letters) > 1 else letters)
        self._longest = max(map(len, self._listed), default=0)
        # Two letters are enough to rule most texts out before MeCab reads them.
        self._openings = {stem[:2] for stem in stems}

    def find(self, original: str) -> list[Match]:
        letters = re.sub(r"[\s\u200b-\u200f\u2060\ufeff]", "", fold(original))
        if self._openings.isdisjoint(letters) and self._openings.isdisjoint(
            map(str.__add__, letters, letters[1:])
        ):
            return []
        from modeling.text.analysis import Text

        text, matches = Text(original), []
        for first in range(len(text.words)):
            run = ""
            for last in range(first, min(first + self._longest, len(text.words))):
                word = text.words[last]
                if listed := self._listed.get(run + word.normal) or self._listed.get(run + word.lemma):
                    matches.append(Match(listed, text.spans[first][0], text.spans[last][1]))
                run += word.normal
                if len(run) >= self._longest:
                    break
        return matches
