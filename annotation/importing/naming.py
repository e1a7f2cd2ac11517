"""Which of the project's labels a file means."""

import re
from collections.abc import Iterable

from annotation.importing.order import Order
from annotation.importing.summary import Summary
from annotation.labels import (
    MAX_NAME_LENGTH,
    comparable,
    label_limit,
    labels_are_authors,
    labels_by_name,
    name_form,
)
from annotation.messages import Refusal
from annotation.models import Project

LISTED = 50
# What spreadsheets and people put in a cell that has no value. Words such as none and なし are real labels.
PLACEHOLDER = re.compile(r"[-‐‒–—―−ー]{1,3}|\.{1,3}|#?n/a|n\.a\.|<na>|#(?:value|ref|null|num|div/0)!|#name\?")


class LabelNames:
    def __init__(self, project: Project, order: Order, summary: Summary) -> None:
        labels = list(project.labels.listed())
        self._form = form = name_form(project)
        self._keys = {name: label.key for name, label in labels_by_name(labels, form).items()}
        self._limit = label_limit(project)
        self._room = self._limit - len(labels)
        self._adds_all = (
            order.add_labels or labels_are_authors(project) or (project.task == "custom" and not labels)
        )
        self._map = {form(name): target for name, target in order.label_map.items()}
        self._to_add = {name for name, target in self._map.items() if name == form(target)}
        for target in self._map.values():
            if not (self._adds_all or form(target) in self._keys or form(target) in self._to_add):
                raise Refusal("The project has no label “%(label)s”.", label=target)
        self._unknown: dict[str, str] = {}
        self._summary = summary
        self._signed = False

    def look_at(self, sample: Iterable[str]) -> None:
        """Beside + among a file's first labels, - is the other pole."""
        self._signed = "+" in map(comparable, sample)

    def is_placeholder(self, written: str) -> bool:
        """Counts it too. The project's own labels and the user's choices come first."""
        name = self._form(written)
        if name in self._keys or name in self._map or not PLACEHOLDER.fullmatch(comparable(written)):
            return False
        if self._signed and name in ("-", "−", "--"):
            return False
        self._summary.placeholders[written] = self._summary.placeholders.get(written, 0) + 1
        return True

    def means(self, written: str, key: str) -> bool:
        return self._keys.get(self._form(written)) == key

    def key_for(self, written: str) -> str:
        """The label's key, or "" for one that the project lacks and is not to get."""
        written = self._map.get(self._form(written), written).strip()
        name = self._form(written)
        if name not in self._keys:
            if not (self._adds_all or name in self._to_add) or len(written) > MAX_NAME_LENGTH:
                self._report(name, written)
                return ""
            if len(self._summary.added_labels) >= self._room:
                raise Refusal(
                    "The label column would give the project more than %(limit)s labels. "
                    "Choose another column for the label, or none.",
                    limit=self._limit,
                )
            self._keys[name] = written
            self._summary.added_labels.append(written)
        return self._keys[name]

    def _report(self, name: str, written: str) -> None:
        self._summary.unknown += 1
        if name in self._unknown or len(self._unknown) < LISTED:
            first = self._unknown.setdefault(name, written)
            self._summary.unknown_labels[first] = self._summary.unknown_labels.get(first, 0) + 1
