"""What the pages call each view of a text."""

from django.utils.translation import gettext_lazy as _

VIEW_NAMES = {
    "characters": _("Characters as written"),
    "words": _("Choice of words"),
    "masked-words": _("Grammar, with the topic hidden"),
    "masked-characters": _("Kana, with kanji and katakana hidden"),
    "punctuation": _("Around punctuation"),
    "word-classes": _("Order of parts of speech"),
    "3-grams": _("Runs of three characters"),
    "word-3-grams": _("Runs of three words"),
    "before-comma": _("Character before a comma"),
    "hiragana-rows": _("Hiragana by row"),
    "parts-of-speech": _("Parts of speech used"),
    "first-part-of-speech": _("Part of speech that opens a sentence"),
    "last-part-of-speech": _("Part of speech that ends a sentence"),
    "sentence-length": _("Characters in a sentence"),
    "sentence-kanji": _("Kanji in a sentence"),
    "sentence-commas": _("Commas in a sentence"),
}
