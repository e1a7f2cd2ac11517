"""Which words carry the topic, for the author methods that hide it."""

import re

_CONTENT = {"名詞", "動詞", "形容詞"}
_GRAMMATICAL = {"非自立", "代名詞", "接尾", "副詞可能"}
_LETTER = re.compile(r"[^\W_wｗ]")


def is_content(normal: str, pos: str, subclass: str) -> bool:
    # IPAdic takes unknown symbols for nouns, and they are style, as is the "w" of laughter.
    return pos in _CONTENT and subclass not in _GRAMMATICAL and bool(_LETTER.search(normal))
