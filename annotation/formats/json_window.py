"""Moves through a JSON document a value at a time, and holds only the part that it is reading."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from annotation.formats import jsonl, limits
from annotation.messages import Refusal

CHUNK = 2**18
# A number or a word that the window cuts short fails, or seems whole, this close to the cut.
_MARGIN = len("-Infinity") + 1
_BETWEEN = re.compile(r"[\s,:]*")


class Window:
    def __init__(self, text: IO[str]) -> None:
        text.seek(0)
        self._text, self._held, self._ended = text, "", False
        self._at = self._counted = self._dropped = self._line_start = 0
        self._line = 1

    @property
    def offset(self) -> int:
        return self._dropped + self._at

    def count_lines(self) -> int:
        """The number of the line that the window has reached."""
        if breaks := self._held.count("\n", self._counted, self._at):
            self._line += breaks
            self._line_start = self._dropped + self._held.rindex("\n", self._counted, self._at) + 1
        self._counted = self._at
        return self._line

    def peek(self) -> str:
        """Goes to the next value or closing bracket, and returns its first character. Empty at the end."""
        while True:
            self._at = _BETWEEN.match(self._held, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._held) or self._ended:
                return self._held[self._at : self._at + 1]
            self._extend()

    def value(self) -> Any:
        self.peek()
        while True:
            sure = len(self._held) + 1 if self._ended else len(self._held) - _MARGIN
            try:
                value, end = jsonl.DECODER.raw_decode(self._held, self._at)
                if end < sure:
                    self._limit(end)
                    self._at = end
                    return value
            except RecursionError:
                raise Refusal(jsonl.TOO_DEEP.template, **jsonl.TOO_DEEP.values) from None
            except json.JSONDecodeError as error:
                if self._ended or (error.pos < sure and not error.msg.startswith("Unterminated")):
                    raise self._invalid(error.pos) from None
            except ValueError:
                raise self._invalid(self._at) from None
            self._extend()

    def members(self) -> Iterator[None]:
        """Enters a list or an object, and stops before each member, which the caller must read."""
        self._at += 1
        while self.peek() not in ("]", "}"):
            yield
        self._at += 1

    def _limit(self, end: int) -> None:
        if end - self._at > limits.LINE_CHARACTERS:
            raise Refusal(
                "The JSON value at line %(line)s is longer than %(limit)s characters.",
                line=self.count_lines(),
                limit=limits.LINE_CHARACTERS,
            )

    def _extend(self) -> None:
        self._limit(len(self._held) - _MARGIN)
        self.count_lines()
        rest = self._held[self._at :]
        # Doubling, since a value that is cut short is decoded again from its start.
        more = self._text.read(max(CHUNK, min(len(rest), limits.LINE_CHARACTERS - len(rest))))
        self._held, self._ended = rest + more, not more
        self._dropped, self._at, self._counted = self.offset, 0, 0

    def _invalid(self, at: int) -> Refusal:
        self._at = at
        return Refusal(
            "Not valid JSON at line %(line)s, character %(at)s.",
            line=self.count_lines(),
            at=self.offset - self._line_start + 1,
        )
