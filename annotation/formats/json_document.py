"""JSON: a list of posts, an object around such a list, or objects one after another."""

from collections.abc import Iterator
from typing import IO

from annotation.formats import jsonl
from annotation.formats.columns import names_text
from annotation.formats.json_window import Window
from annotation.formats.table import BadRow, Row, Table
from annotation.messages import Refusal


def read(text: IO[str]) -> Table:
    wrapped = _wrapped_lists(Window(text))

    def rows() -> Iterator[Row | BadRow]:
        window = Window(text)
        while first := window.peek():
            if first == "[":
                yield from _list(window)
            elif start := wrapped.get(window.offset):
                for _ in _keys(window):
                    if window.offset == start:
                        yield from _list(window)
                    else:
                        _pass_over(window)
            else:
                yield jsonl.as_row(window.count_lines(), window.value())

    return jsonl.as_table(rows)


def _wrapped_lists(window: Window) -> dict[int, int]:
    """Where the list of each `{"count": 2, "data": [{…}]}` starts, by where the object starts.

    It takes a pass of its own, because a post's text may come after a list, such as that of its replies.
    """
    found = {}
    while window.peek() == "{":
        start, lists, is_post = window.offset, [], False
        for key in _keys(window):
            at = window.offset
            is_post |= window.peek() == '"' and names_text(key)
            if _pass_over(window):
                lists.append(at)
        if lists and not is_post:
            if len(lists) > 1:
                raise Refusal("The JSON holds several lists. Save the list of posts as a file of its own.")
            found[start] = lists[0]
    return found


def _list(window: Window) -> Iterator[Row | BadRow]:
    for _ in window.members():
        yield jsonl.as_row(window.count_lines(), window.value())


def _keys(window: Window) -> Iterator[str]:
    """Each with the window at its value."""
    for _ in window.members():
        key = str(window.value())
        window.peek()
        yield key


def _pass_over(window: Window) -> bool:
    """Whether the value was a list that begins with an object."""
    if window.peek() != "[":
        window.value()
        return False
    of_objects = None
    for _ in window.members():
        is_object = isinstance(window.value(), dict)
        of_objects = is_object if of_objects is None else of_objects
    return bool(of_objects)
