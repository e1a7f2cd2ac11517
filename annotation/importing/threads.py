"""A .dat file does not name its thread, and files get renamed. A thread is known by how it opens."""

from collections.abc import Iterable, Iterator

from annotation.formats.records import Record, numbered_id, one_line_end
from annotation.formats.table import BadRow
from annotation.models import Post, Project


class Threads:
    def __init__(self, project: Project) -> None:
        self._posts = Post.objects.filter(project=project, source__finished=True).exclude(thread="")
        self._looked_up: set[int] = set()
        self._names: dict[int, list[str]] = {}

    def named(self, rows: Iterable[Record | BadRow]) -> Iterator[Record | BadRow]:
        """One file's rows, under the name that their thread already has."""
        thread = ""
        for row in rows:
            if isinstance(row, Record) and row.number is not None:
                thread = thread or self._name(row, row.number)
                if row.thread != thread and row.id == numbered_id(row.thread, row.number):
                    row = row._replace(thread=thread, id=numbered_id(thread, row.number))
            yield row

    def _name(self, first: Record, number: int) -> str:
        if number not in self._looked_up:
            self._looked_up.add(number)
            openings = self._posts.filter(number=number).values_list("thread", "title", "time", "text")
            for thread, title, time, text in openings.iterator():
                self._names.setdefault(_opening(number, title, time, text), []).append(thread)
        names = self._names.setdefault(_opening(number, first.title, first.time, first.text), [first.thread])
        return first.thread if first.thread in names else names[0]


def _opening(number: int, title: str, time: str, text: str) -> int:
    """The time tells apart the threads of a series, which repeat their title and first post."""
    return hash((number, title, time, one_line_end(text)))
