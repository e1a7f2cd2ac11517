"""The imported columns of posts, by name."""

from typing import Any

import orjson
from django.db.models import F, Func, Q, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Exact

from annotation.messages import Refusal
from annotation.models import Post, Project

# An imported column of the same name comes first.
FIELDS = {
    "id": "external_id",
    "author": "author",
    "title": "title",
    "number": "number",
    "time": "time",
    "split": "split",
    "file": "source__name",
}
SHOWN = 6


class Cell(Func):
    """A value of `Post.extra` as text. Django's key lookups take the name "2020" for an array's index."""

    output_field = TextField()

    def __init__(self, extra: str, name: str) -> None:
        super().__init__(F(extra))
        self.name = name

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        extra, _ = compiler.compile(self.get_source_expressions()[0])
        text = "CASE WHEN type IN ('true', 'false') THEN type ELSE CAST(value AS TEXT) END"
        return f"(SELECT {text} FROM json_each({extra}) WHERE key = %s)", [self.name]

    def as_postgresql(self, compiler: Any, connection: Any, **more: Any) -> Any:
        extra, _ = compiler.compile(self.get_source_expressions()[0])
        return f"({extra} ->> %s)", [self.name]


def extra_columns(project: Project) -> list[str]:
    lists = project.sources.filter(finished=True).order_by("id").values_list("columns", flat=True)
    return list(dict.fromkeys(name for names in lists for name in names))


def column_names(project: Project) -> list[str]:
    return list(dict.fromkeys([*extra_columns(project), *FIELDS]))


def has_value(project: Project, column: str, value: str, prefix: str) -> Q:
    """`prefix` leads from the queried model to its post."""
    if column in extra_columns(project):
        return Q(Exact(Cell(prefix + "extra", column), value))
    if column not in FIELDS:
        raise Refusal("This project has no column “%(column)s”.", column=column[:100])
    return Q(Exact(Cast(prefix + FIELDS[column], TextField()), value))


def cells(post: Post) -> list[tuple[str, str]]:
    """The first few that are short enough to show and to filter by."""
    values = {"author": post.author} | (post.extra or {})
    texts = [
        (name, value if isinstance(value, str) else orjson.dumps(value).decode())
        for name, value in values.items()
        if isinstance(value, str | int | float)
    ]
    return [(name, text) for name, text in texts if 0 < len(text) <= 100][:SHOWN]
