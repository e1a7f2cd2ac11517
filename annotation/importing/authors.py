"""Which values of an author column name nobody."""

import re

from annotation.importing.naming import PLACEHOLDER
from annotation.labels import comparable

HIDDEN = re.compile(r"(?:id: ?)?\?\?\?.*|\?+|匿名(?:さん|希望)?|不明|anonymous|unknown|\[deleted\]")
# A tripcode, an ID or a ワッチョイ code after a board's default name tells its posters apart again.
SIGNED = re.compile(r"◆|id: ?[^?\s]|\(\S+ \S{4}-\S{4}")


def names_nobody(author: str) -> bool:
    name = comparable(author)
    if "名無し" in name:
        return not SIGNED.search(name)
    return bool(HIDDEN.fullmatch(name) or PLACEHOLDER.fullmatch(name))
