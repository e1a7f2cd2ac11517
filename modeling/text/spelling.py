"""The spelling under which expressions are compared, so that one entry covers its many written forms."""

from collections.abc import Sequence
from functools import lru_cache

from modeling.text.morphemes import Morpheme, morphemes

NOT = "ない"
# These come and go inside a phrase: 頭悪い, 頭が悪い, 頭もかなり悪い.
_PARTICLES = frozenset({"が", "は", "も", "を"})
_DEGREES = frozenset(
    """
    迚も 可成 少し 一寸 少々 やや 凄い 結構 大分 随分 超 全く 全然 余り 殆ど 一切 若干 多少 大変 目茶
    まじ
    """.split()  # noqa: SIM905
)


def spellings(words: Sequence[Morpheme]) -> list[str]:
    """One string for each morpheme, empty for those that make no difference, such as the polite ます."""
    spelt = [_spell(word.surface, word.normal, word.lemma, word.pos) for word in words]
    for i in range(2, len(spelt)):
        # ありません is the polite ない.
        if spelt[i] == NOT and words[i - 1].normal == "ます" and spelt[i - 2] in ("有る", "御座る"):
            spelt[i - 2] = ""
            # Sudachi takes the よく of よくありません for "often".
            if i > 2 and words[i - 3].normal == "良く":
                spelt[i - 3] = "良い"
    return spelt


def is_degree(spelling: str) -> bool:
    return spelling in _DEGREES


@lru_cache(maxsize=2**17)
def expression_key(expression: str) -> str:
    """Equal for two ways to write one expression, such as ウザい and うざい."""
    words = morphemes(expression.strip())
    # Standing alone, たかる is misread as the auxiliary たい, which is in every other sentence.
    if all(word.pos[0] in ("助詞", "助動詞") for word in words):
        return "".join(word.surface for word in words)
    spelt = spellings(words)
    # A particle counts at either end, or 悪いが would stand for every 悪い.
    for end in (0, -1):
        if words[end].pos[0] == "助詞":
            spelt[end] = words[end].normal
    return "".join(spelt)


@lru_cache(maxsize=2**16)
def _spell(surface: str, normal: str, lemma: str, pos: tuple[str, ...]) -> str:
    kind, conjugation, form = pos[0], pos[4], pos[5]
    if kind == "空白" or (kind == "助詞" and normal in _PARTICLES) or conjugation == "助動詞-マス":
        return ""
    if (
        normal == "無い"
        or surface in ("なし", "無し")
        or (kind == "助動詞" and normal in ("ない", "ず", "ぬ"))
    ):
        return NOT
    if surface in ("すぎ", "過ぎ"):
        return "過ぎる"
    # たら is not the past tense, いや、 is not dislike, and おばあちゃん is not ババア.
    if surface in ("たら", "いや", "いやん", "じい", "ばあ"):
        return surface
    if kind == "動詞":
        # Sudachi normalises 死ね to 死ぬ and 使える to 使う, which say something else.
        if form == "命令形":
            return normal + "!"
        ending = "れる" if lemma.endswith("れる") else "る"
        if conjugation.startswith("下一段") and not normal.endswith(ending):
            return normal + "得る"
    return normal.lower()
