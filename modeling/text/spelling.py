"""The spelling under which expressions are compared, so that one entry covers its many written forms."""

from collections.abc import Sequence
from functools import lru_cache

from modeling.text.morphemes import Morpheme, morphemes

NOT = "ない"
NOT_BECOME = "成る" + NOT
# These come and go inside a phrase: 頭悪い, 頭が悪い, 頭もかなり悪い.
_PARTICLES = frozenset({"が", "は", "も", "を"})
_DEGREES = frozenset(
    """
    迚も 可成 少し 一寸 少々 やや 凄い 結構 大分 随分 超 全く 全然 余り 殆ど 一切 若干 多少 大変 目茶
    まじ
    """.split()  # noqa: SIM905
)
# Sudachi's normal form for these is seldom what is meant: たら is not the past tense, おばあちゃん is not
# ババア, Kansai's やけど is not a burn, and こんなん is not 困難.
_MISREAD = frozenset(
    """
    たら いや イや いやー いやん じい ジー ばあ バア やけど こんなん ける あく ハメ ほうがい ふん フン
    """.split()  # noqa: SIM905
)
_UNSURE = ("ん", "へん", "ならん")
_CONDITIONAL = "仮定形-一般"


def spellings(words: Sequence[Morpheme]) -> list[str]:
    """One string for each morpheme, empty for those that make no difference, such as the polite ます."""
    return among_neighbours(words, list(map(alone, words)))


def alone(word: Morpheme) -> str:
    return _spell(word.surface, word.normal, word.lemma, word.pos)


def heeds_neighbours(word: Morpheme) -> bool:
    """Without such a word, `among_neighbours` changes nothing."""
    return word.surface in _UNSURE or word.pos[5] == _CONDITIONAL or word.normal == "ます"


def among_neighbours(words: Sequence[Morpheme], spelt: list[str]) -> list[str]:
    """Mends, in place, the spellings that the words have alone."""
    for i, word in enumerate(words):
        if word.surface in _UNSURE or word.pos[5] == _CONDITIONAL:
            spelt[i] = _in_context(words, i) or spelt[i]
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


def _in_context(words: Sequence[Morpheme], i: int) -> str | None:
    """The spelling of a word that Sudachi often misreads, where its neighbours settle it."""
    word, before = words[i], words[i - 1] if i else None
    form = before.pos[5] if before else "*"
    after = words[i + 1].surface if i + 1 < len(words) else ""
    if word.surface == "ん":
        # 効かん denies, but 効くん is 効くの, and 高すぎんねん is 高すぎるのだ.
        if form.startswith(("終止形", "連体形")) or (before and before.surface.endswith(("すぎ", "過ぎ"))):
            return "の"
        return NOT if form.startswith("未然形") else None
    if word.surface == "へん":
        denies = before and before.pos[0] in ("動詞", "助動詞") and form.startswith(("未然形", "連用形"))
        return NOT if denies else None
    if word.surface == "ならん":
        return NOT_BECOME if after not in ("で", "だ", "だり", "だら", "でる") else None
    # The 死ね of 死ねば is a condition only with its ば.
    return word.normal + "!" if word.pos[0] == "動詞" and after not in ("ば", "ど", "ども") else None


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
    if surface in _MISREAD:
        return surface
    if kind == "動詞":
        # Sudachi normalises 死ね to 死ぬ and 使える to 使う, which say something else.
        if form == "命令形":
            return normal + "!"
        ending = "れる" if lemma.endswith("れる") else "る"
        if conjugation.startswith("下一段") and not normal.endswith(ending):
            return normal + "得る"
    return normal.lower()
