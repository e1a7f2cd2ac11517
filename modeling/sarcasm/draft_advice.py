"""How to reword a sentence, for slander and for each kind of sarcasm. The examples are invented."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Advice:
    text: "StrOrPromise"
    before: str
    after: str


ADVICE = {
    "slander": Advice(
        _("Write about what was done and how it affected you, and leave out what you think of the person."),
        "担当者は無能だ",
        "担当者から三日間返事がなく、困りました",
    ),
    "question": Advice(
        _("If you do not need an answer, make it a request. If you do, say why you are asking."),
        "時計の読み方はご存じでしょうか？",
        "遅れるときは連絡をください",
    ),
    "conjecture": Advice(
        _("Leave out the guess at motives or character, and say only what you saw."),
        "待たせるのが趣味なんだろうな",
        "今日も三十分待ちました",
    ),
    "resignation": Advice(
        _("Instead of writing someone off, name one thing that you would like to change."),
        "あの人に期待しても無駄だよ",
        "次は期限までに返事がほしいです",
    ),
    "mismatch": Advice(
        _("State what you expected and what happened as two plain facts, then ask for what you need."),
        "速達なのに一週間も寝かされた",
        "速達で頼みましたが、一週間かかりました。理由を教えてください",
    ),
    "exaggeration": Advice(
        _("If you mean the praise, say what was good. If you do not, state the complaint plainly."),
        "さすが一流、謝罪も一行だ",
        "謝罪だけでなく、原因の説明もほしいです",
    ),
    "surprise": Advice(
        _("Say what went wrong, rather than how amazed you were."),
        "ここまで冷めたスープは初めての経験です",
        "スープが冷めていて残念でした",
    ),
    "simile": Advice(
        _("Replace the likeness with the details that made you think of it."),
        "物置みたいな客室でした",
        "客室が狭く、窓もありませんでした",
    ),
    "contrast": Advice(
        _("Praise beside a complaint can sound backhanded. Give each on its own, with a reason."),
        "料理さえ出なければ良い店です",
        "店内は落ち着けます。料理は私には塩辛く感じました",
    ),
    "other": Advice(
        _("Readers cannot hear your tone. Say what you mean in words that can be taken at face value."),
        "おかげで忍耐力がつきました",
        "待ち時間が長くて疲れました",
    ),
}
