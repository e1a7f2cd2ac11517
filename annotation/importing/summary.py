"""What an import did, or in a preview would do."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from annotation.formats.reading import Layout
from annotation.messages import Message

LISTED = 1000
Kind = Literal["bad", "conflicting", "differing", "unapplied", "left_out"]


@dataclass(frozen=True)
class Finding:
    """A row that the user should know about."""

    kind: Kind
    file: str
    sheet: str
    line: int
    message: Message
    excerpt: str


@dataclass
class Summary:
    # Posts. With `keep_both`, a conflicting post counts as new too.
    new: int = 0
    known: int = 0
    # Known posts that got a value for a column that they lacked.
    filled: int = 0
    # Where items are sentences: the new ones, and the new posts that have none, such as ASCII art.
    sentences: int = 0
    without_sentences: int = 0
    # New author pairs. Posts that came only as their references are not counted as `new`.
    pairs: int = 0
    # In the tasks about authors: rows whose author is a mark such as ??? or 名無しさん.
    nameless: int = 0
    # Rows that hold a post that was erased on request. They are left out, and never quoted.
    erased: int = 0
    # Rows, by kind of finding. `differing` rows give another label than the project has;
    # `unapplied` ones have something else that was not taken.
    conflicting: int = 0
    bad: int = 0
    differing: int = 0
    unapplied: int = 0
    left_out: int = 0
    # Final labels and annotations taken from the files; `replaced` of them took the place of others.
    labels: int = 0
    annotations: int = 0
    replaced: int = 0
    added_labels: list[str] = field(default_factory=list)
    # Rows whose label the project lacks, and their count for each of the first such labels.
    unknown: int = 0
    unknown_labels: dict[str, int] = field(default_factory=dict)
    # Rows with a mark such as N/A in place of a label, by mark.
    placeholders: dict[str, int] = field(default_factory=dict)
    # The first `LISTED` of each kind.
    findings: list[Finding] = field(default_factory=list)
    # How each file was read.
    layouts: list[Layout] = field(default_factory=list)

    @property
    def changes_something(self) -> bool:
        return bool(
            self.new or self.labels or self.annotations or self.filled or self.sentences or self.pairs
        )

    @property
    def noted(self) -> int:
        return self.bad + self.conflicting + self.differing + self.unapplied + self.left_out

    def note(self, finding: Finding) -> None:
        count = getattr(self, finding.kind)
        setattr(self, finding.kind, count + 1)
        if count < LISTED:
            self.findings.append(finding)

    def to_json(self) -> dict[str, Any]:
        """Each finding also gets its `cause` as an English sentence, for programs."""
        stored = asdict(self)
        for finding, entry in zip(self.findings, stored["findings"], strict=True):
            entry["cause"] = str(finding.message)
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Summary":
        findings = [
            Finding(f["kind"], f["file"], f["sheet"], f["line"], Message(**f["message"]), f["excerpt"])
            for f in stored["findings"]
        ]
        layouts = [Layout(**layout) for layout in stored["layouts"]]
        return cls(**{**stored, "findings": findings, "layouts": layouts})
