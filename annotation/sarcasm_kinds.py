"""The eight kinds of sarcasm of Isono, Matsuyoshi and Fukumoto, and "other". The examples are invented."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Kind:
    key: str
    name_ja: str
    definition: "StrOrPromise"
    example: str

    @property
    def name(self) -> str:
        return self.name_ja if get_language() == "ja" else self.key.capitalize()


KINDS = {
    kind.key: kind
    for kind in (
        Kind(
            "question", "疑問", _("Blames by asking what needs no answer"), "時計の読み方はご存じでしょうか？"
        ),
        Kind("conjecture", "推測", _("Belittles in the form of a guess"), "待たせるのが趣味なんだろうな"),
        Kind("resignation", "諦め", _("Blames by giving up on someone"), "あの人に期待しても無駄だよ"),
        Kind(
            "mismatch",
            "不相応",
            _("Points at the gap between promise and fact"),
            "速達なのに一週間も寝かされた",
        ),
        Kind("exaggeration", "誇張", _("Praises too much, to mean the opposite"), "さすが一流、謝罪も一行だ"),
        Kind("surprise", "驚き", _("Blames by being amazed"), "ここまで冷めたスープは初めての経験です"),
        Kind("simile", "形容", _("Belittles with a likeness"), "物置みたいな客室でした"),
        Kind("contrast", "対比", _("Praises one thing to set off the bad"), "料理さえ出なければ良い店です"),
        Kind("other", "その他", _("Sarcasm of any other kind"), "おかげで忍耐力がつきました"),
    )
}


def kind_suffix(key: str) -> str:
    """What follows a label's name where it has a kind."""
    return f" · {KINDS[key].name}" if key else ""
