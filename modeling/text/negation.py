"""Whether the words after an expression deny it."""

from collections.abc import Sequence

from modeling.text.morphemes import Morpheme
from modeling.text.spelling import NOT, NOT_BECOME, is_degree

# What may stand between an expression and its negation. しか, か (of かもしれない), だけ, 堪る and the like
# are left out, so their ない is never reached.
_BRIDGE = frozenset(
    """
    だ です て で に と の ん 有る 居る てる 為る 出来る 成る れる られる せる させる たい 呉れる 貰う
    貰う得る 頂く得る 感 さ 性 的 そう 事 訳 所 点 程 など なんて なんか よう 気 言う 言う得る 思う
    思う得る 感ずる 感じる 感じ 見える 特に 別に 何 そんな 然程 決して 丸で 一つ 微塵 欠片 過ごす得る
    眠る得る 寝る 問う
    """.split()  # noqa: SIM905
)
_AFTER_TE = ("", NOT, "居る", "有る", "呉れる", "貰う", "貰う得る", "頂く得る")
_REACH = 8
_ASKING = ("?", "？", "ですか")
_OBLIGING = ("てはなら", "てはいけ", "ちゃ", "といけ", "とだめ", "とダメ", "と駄目", "となら")


def read_negations(words: Sequence[Morpheme], spelt: Sequence[str], last: int) -> tuple[int, int]:
    """How many times the expression that ends at `last` is negated, and the index of the last negation."""
    count = 0
    while (place := _next_negation(words, spelt, last)) and _denies(words, spelt, place):
        count, last = count + 1, place
    return count, last


def _next_negation(words: Sequence[Morpheme], spelt: Sequence[str], last: int) -> int | None:
    for i in range(last + 1, min(last + 1 + _REACH, len(words))):
        word, before = words[i], words[i - 1]
        if spelt[i] == NOT or (spelt[i] == NOT_BECOME and before.surface not in ("て", "で")):
            return i
        # 言い難い denies as 言えない does.
        if word.normal == "難い" and before.normal == "言う":
            return i
        ends_clause = word.pos[0] == "空白" or (word.pos[1] == "接続助詞" and word.normal not in ("て", "で"))
        # After て only a helping verb carries on: not 嬉しくてならない, nor うるさくて眠れない.
        after_te = before.pos[1] == "接続助詞" and spelt[i] not in _AFTER_TE
        after_te |= before.surface == "で" and word.normal == "成る"
        if ends_clause or after_te or (spelt[i] and spelt[i] not in _BRIDGE and not is_degree(spelt[i])):
            return None
    return None


def _denies(words: Sequence[Morpheme], spelt: Sequence[str], place: int) -> bool:
    """False for a ない that asks for agreement, supposes or obliges."""
    negation = words[place]
    before = "".join(word.surface for word in words[max(place - 4, 0) : place])
    after = "".join(word.surface for word in words[place + 1 : place + 5])
    if negation.pos[5].startswith("仮定形") or after.startswith(_OBLIGING):
        return False
    if after.startswith(_ASKING) and not after.startswith("ですから"):
        return False
    copula = next((i for i in range(place - 1, max(place - 5, 0), -1) if spelt[i]), None)
    if copula is None or not before.removesuffix("ありませ").endswith(("じゃ", "では")):
        return True
    # ひどいじゃない, ひどいんじゃない and 最悪じゃね all insist.
    head = words[copula - 1]
    if negation.surface == "ね" or head.pos[0] in ("形容詞", "動詞", "助動詞") or head.pos[1] == "準体助詞":
        return False
    asks = after.startswith(("か", "でしょうか", "だろうか", "のか", "の?", "の？")) or after == "の"
    return not asks or after.startswith(("から", "かも"))
