"""The tasks that a project can have, and the labels and guidelines that each starts with."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# Okabe and Ito's colours, which people with any common colour blindness tell apart.
BLUE, VERMILION, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
PALETTE = (BLUE, VERMILION, GREEN, PURPLE, "#e69f00", "#56b4e9", "#b8ab14", "#7f7f7f")
GREY = PALETTE[-1]


@dataclass(frozen=True)
class StarterLabel:
    key: str
    name_ja: str
    name_en: str
    colour: str
    trains: bool = True


@dataclass(frozen=True)
class Task:
    name: "StrOrPromise"
    summary: "StrOrPromise"
    labels: tuple[StarterLabel, ...] = ()
    guidelines: "StrOrPromise" = ""
    item_kind: str = "post"
    # Its methods look for the starter labels by key, so those can be renamed but not rekeyed or merged away.
    fixed_keys: bool = False
    # The key of the label that takes a second choice, stored as `detail`.
    label_with_kinds: str | None = None


TASKS = {
    "harmful": Task(
        _("Harmful posts"),
        _("Harmful, harmless or unknown"),
        (
            StarterLabel("harmful", "有害", "Harmful", VERMILION),
            StarterLabel("harmless", "無害", "Harmless", BLUE),
            StarterLabel("unknown", "不明", "Unknown", GREY, trains=False),
        ),
        _(
            "Harmful: insults, threatens or drives away a person or a group, or lures readers into harm.\n"
            "Harmless: everything else, including rough slang and blunt criticism of a thing.\n"
            "Unknown: cannot be judged, even with its context."
        ),
    ),
    "toxicity": Task(
        _("Kinds of toxicity"),
        _("Normal, sexual or violent"),
        (
            StarterLabel("normal", "通常", "Normal", BLUE),
            StarterLabel("sexual", "性的", "Sexual", PURPLE),
            StarterLabel("violent", "暴力的", "Violent", VERMILION),
        ),
        _(
            "Normal: neither of the others.\n"
            "Sexual: describes or solicits sexual acts, or harasses someone sexually.\n"
            "Violent: threatens, urges or glorifies violence, or abuses someone."
        ),
    ),
    "sarcasm-slander": Task(
        _("Sarcasm and slander"),
        _("Sentence by sentence: none, sarcasm or slander"),
        (
            StarterLabel("none", "なし", "None", BLUE),
            StarterLabel("sarcasm", "皮肉", "Sarcasm", PURPLE),
            StarterLabel("slander", "誹謗中傷", "Slander", VERMILION),
        ),
        _(
            "Judge the highlighted sentence, in the light of the rest of its post.\n"
            "Slander: insults or belittles someone outright.\n"
            "Sarcasm: blames or belittles indirectly. A sentence that is both is sarcasm.\n"
            "None: everything else, including plain complaints."
        ),
        item_kind="sentence",
        fixed_keys=True,
        label_with_kinds="sarcasm",
    ),
    "author-pair": Task(
        _("Author pairs"),
        _("Did the same person write these? Import posts with their authors, or a file of pairs"),
        (
            StarterLabel("same", "同一人物", "Same", BLUE),
            StarterLabel("different", "別人", "Different", VERMILION),
            StarterLabel("unknown", "不明", "Unknown", GREY, trains=False),
        ),
        _(
            "One person wrote all the reference posts. Did they also write the questioned post?\n"
            "Go by how it is written (endings, particles, punctuation), not by what it is about.\n"
            "Unknown: there is too little to go on."
        ),
        item_kind="pair",
        fixed_keys=True,
    ),
    "attribution": Task(
        _("Attribution"), _("Which of the known authors wrote this? The author column is the label")
    ),
    "custom": Task(_("Your own labels"), _("Type them in, or take them from the file that you import")),
}
