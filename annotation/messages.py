"""Sentences for users that are put into a language only when shown.

A worker does not know who will read its result, and the Django-free packages cannot translate, so both
hand over the English template and its values. `annotation.wording.say` translates them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Message:
    """The template must be a string literal with `%(name)s` fields; the values must fit in JSON."""

    template: str
    values: Mapping[str, str | int | float] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.template % self.values

    def to_json(self) -> dict[str, Any]:
        return {"template": self.template, "values": dict(self.values)}


class Refusal(Exception):
    """Something that the user can mend. Pages, the API and the commands all show its message as it is."""

    def __init__(self, template: str, /, **values: str | int | float) -> None:
        self.message = Message(template, values)
        super().__init__(str(self.message))
