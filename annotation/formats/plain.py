"""Plain text: one post a line."""

from typing import IO

from annotation.formats.table import Row, Table


def read(text: IO[str]) -> Table:
    lines = enumerate(text, 1)
    return Table(["text"], (Row(n, {"text": line.rstrip("\r\n")}) for n, line in lines if line.strip()))
