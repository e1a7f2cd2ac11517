"""Whether a text has enough Japanese writing to show a style."""

import re

LETTER = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ一-鿿]")
LEAST_KINDS = 10


def has_japanese(text: str, length: int) -> bool:
    """At least a third of `length` in kana and kanji, and not a few of them over and over.

    Any two texts in another script are far more like each other than like a project's posts, which a model
    takes for overwhelming evidence of one author.
    """
    letters = LETTER.findall(text)
    return 3 * len(letters) >= length and len(set(letters)) >= LEAST_KINDS
