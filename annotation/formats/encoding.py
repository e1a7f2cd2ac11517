"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

from annotation.formats.limits import LINE_CHARACTERS
from annotation.messages import Refusal

# Python's codec, and the name that users know. euc_jis_2004 is EUC-JP with ① and its like.
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp932": "Shift_JIS (cp932)",
    "euc_jis_2004": "EUC-JP",
    "iso2022_jp_2": "ISO-2022-JP",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
}
# What people mean by these names is the wider encoding.
WIDER = {"shift_jis": "cp932", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_2", "utf-8-sig": "utf-8"}
SAMPLE_BYTES = 1_000_000


def detect(file: IO[bytes], usual: str) -> str:
    import chardet

    file.seek(0)
    found = chardet.detect(
        file.read(SAMPLE_BYTES + 1),
        max_bytes=SAMPLE_BYTES,
        include_encodings=[*ENCODINGS, "utf-8-sig"],
        no_match_encoding=usual,
        compat_names=False,
    )
    return codec(found["encoding"] or usual)


def codec(name: str) -> str:
    try:
        "".encode(name)  # Unlike codecs.lookup, this turns down codecs such as zip and rot13.
        found = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise Refusal("There is no encoding called “%(name)s”.", name=name) from None
    return WIDER.get(found, found)


class Text(io.TextIOWrapper):
    """A file's text from its start, with line ends untouched.

    Bytes that do not fit become lone surrogates, so that they cost one bad row and not the whole file.
    """

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        file.seek(0)
        codec = "utf-8-sig" if encoding == "utf-8" else encoding
        super().__init__(file, codec, errors="surrogateescape", newline="")

    def __iter__(self) -> Iterator[str]:  # type: ignore[override]
        """Taking a line apart can need twenty times its size."""
        while line := self.readline(LINE_CHARACTERS + 1):
            if len(line) > LINE_CHARACTERS:
                raise Refusal("A line is longer than %(limit)s characters.", limit=LINE_CHARACTERS)
            yield line

    def close(self) -> None:
        """The file stays open for its owner, who may read it again."""
