"""What can be seen of a post at a glance: slang, face marks, ASCII art, links and the like."""

import re
from dataclasses import dataclass

from annotation.messages import Message
from modeling.text.words import fold


@dataclass(frozen=True)
class Trait:
    key: str
    name: Message
    pattern: str
    """Looked for in the folded text, without its links."""


_LINK = re.compile(r"(?:h?ttps?://|www\.(?=[a-z0-9]))[!-~]+")
_FACE_PARTS = "^´`゚°・ω∀д▽∇≧≦◕ε_;*><\u0301\u0304\u309a"
_STROKES = r"/\\|_()<>∧∩⊂⊃─-╿▀-▟ヽノ彡\u0304"

TRAITS = (
    Trait("w", Message("Laughter with ｗ"), r"(?<![a-z0-9])w+(?![a-z])|(?<![a-z])w{2,}(?![a-z])"),
    Trait(
        "warai",
        Message("Laughter with (笑)"),
        r"\((?:笑|爆|藁|苦笑|爆笑|失笑)\)|(?<![一-龠])笑+(?![ぁ-ん一-龠])",
    ),
    Trait(
        "slang",
        Message("Net slang, such as 草 or ワロタ"),
        r"(?<![一-龠])草(?:生え|$|\s|[。!w])|大草原|ワロ[タス]|わろた|ンゴ(?:$|\s|[。!w])|クレメンス|ワイ(?![ァ-ヶー])"
        r"|イッチ(?![ァ-ヶー])|ニキ(?![ァ-ヶー])|情弱|池沼|厨(?!房)|(?<![a-z])(?:orz|ktkr|kwsk|wktk|ggrks|dqn)(?![a-z])",
    ),
    Trait(
        "face",
        Message("Face marks"),
        rf"\((?=[^()\n]{{0,12}}[{_FACE_PARTS}])[^()\n0-9ぁ-んァ-ヶ一-龠a-ln-su-z]{{2,14}}\)|\^[_o.-]?\^|>_<",
    ),
    Trait("emoji", Message("Emoji and symbols, such as ♪"), "[\U0001f300-\U0001faff☀-➿]"),
    Trait(
        "art", Message("ASCII art"), rf"(?m)(?:^(?=(?:[^\n{_STROKES}]{{0,20}}[{_STROKES}]){{3}}).*\n?){{3}}"
    ),
    Trait(
        "question", Message("Questions"), r"\?|(?:ですか|ますか|でしょうか|だろうか|のか|かな)(?:$|[\s。.])"
    ),
    Trait("exclamation", Message("Exclamation marks"), "!"),
    Trait("ellipsis", Message("Trailing dots (…)"), r"\.{2}|・{3}|。{2}|、{2}"),
    Trait("reply", Message("Replies (>>1)"), r"(?:>>|≫)[0-9]"),
    Trait("quotation", Message("Quotation marks"), "[「『“]"),
    Trait(
        "masked", Message("Masked letters, such as ○"), r"[ぁ-んァ-ヶ一-龠][○●◯〇×*]|[○●◯〇][ぁ-んァ-ヶ一-龠]"
    ),
    Trait("stretched", Message("Drawn-out sounds"), r"([ぁ-んァ-ヶ])\1\1|ー{2}|[〜~]"),
    Trait("digits", Message("Digits"), "[0-9]"),
    Trait("latin", Message("Words in Latin letters"), "(?<![a-z])(?!w+(?![a-z]))[a-z]{2}"),
    Trait("lines", Message("Several lines"), r"\S[^\S\n]{0,20}\n\s{0,20}\S"),
)
NAMES = {trait.key: trait.name for trait in TRAITS} | {
    "url": Message("Links (URLs)"),
    "half-width": Message("Half-width katakana"),
}
_PATTERNS = {trait.key: re.compile(trait.pattern) for trait in TRAITS}
_HALF_WIDTH = re.compile("[ｦ-ﾝ]{2}")


def traits_of(text: str) -> list[str]:
    """Keys of `NAMES`."""
    plain, links = _LINK.subn(" ", fold(text))
    found = [key for key, pattern in _PATTERNS.items() if pattern.search(plain)]
    return found + ["url"] * bool(links) + ["half-width"] * bool(_HALF_WIDTH.search(text))
