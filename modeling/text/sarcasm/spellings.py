"""All the ways in which a form may name one word: as written, normalised, or by a class."""

import re
from functools import lru_cache

from modeling.text.morphemes import Morpheme, morphemes
from modeling.text.words import fold

Spellings = frozenset[str]

CLASSES = (
    *("<noun>", "<pronoun>", "<verb>", "<adjective>", "<adverb>", "<particle>", "<auxiliary>"),
    *("<not>", "<passive>", "<ending>", "<laugh>"),
)
ANY, IN_CLAUSE, CLOSER = "<any>", "<in clause>", "<closer>"

_BY_PART_OF_SPEECH = {
    "名詞": "<noun>",
    "接尾辞": "<noun>",
    "代名詞": "<pronoun>",
    "動詞": "<verb>",
    "形容詞": "<adjective>",
    "形状詞": "<adjective>",
    "副詞": "<adverb>",
    "助詞": "<particle>",
    "助動詞": "<auxiliary>",
}
_CONTENT = {"名詞", "動詞", "形容詞", "形状詞", "副詞"}
_PUNCTUATION = {"補助記号", "記号", "空白"}
_NEGATIONS = {"ない", "無い", "ず", "ぬ", "へん"}
# Words that can stand between a predicate and the full stop, besides auxiliaries: 〜ているんですけど.
_ENDINGS = {"て", "で", "居る", "仕舞う", "の", "けれど", "が", "し", "から", "もの", "もん"}
_LAUGH = re.compile("w+|笑|藁")


def spellings(word: Morpheme) -> Spellings:
    return _spellings(word.surface, word.normal, word.pos)


def normal_spelling(phrase: str) -> str:
    """Respells the words that stand in their dictionary form, so that すごい in a form finds すげー too."""
    return "".join(
        fold(word.normal if word.pos[0] in _CONTENT and word.surface == word.lemma else word.surface)
        for word in morphemes(phrase)
    )


@lru_cache(maxsize=2**16)
def _spellings(surface: str, normal: str, tags: tuple[str, ...]) -> Spellings:
    pos, subclass, *_, inflection = tags
    surface, normal = fold(surface), fold(normal)
    negation = normal in _NEGATIONS and pos in ("助動詞", "形容詞")
    laugh = bool(_LAUGH.fullmatch(surface))
    names = {
        surface: True,
        # だろう, なら and な are all だ when normalised, and the table tells them apart.
        normal: pos != "助動詞",
        _BY_PART_OF_SPEECH.get(pos, ANY): not laugh,
        "<not>": negation and not inflection.startswith("仮定形"),
        "<passive>": pos == "助動詞" and normal in ("れる", "られる"),
        "<ending>": (pos == "助動詞" and not negation) or normal in _ENDINGS,
        "<laugh>": laugh,
        CLOSER: laugh or pos in _PUNCTUATION or subclass == "終助詞",
        IN_CLAUSE: pos not in _PUNCTUATION and (subclass != "接続助詞" or normal in ("て", "で")),
    }
    return frozenset({surface, ANY, *(name for name, applies in names.items() if applies)} - {""})
