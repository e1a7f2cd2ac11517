"""What to import, and the user's choices about it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import default_storage

from annotation.formats.table import Options
from annotation.messages import Refusal


@dataclass(frozen=True)
class File:
    name: str
    # A name in the default storage if `uploaded`, else a path on this machine.
    location: str
    uploaded: bool = False
    options: Options = field(default_factory=Options)

    @classmethod
    def at(cls, path: str | Path, options: Options | None = None) -> "File":
        return cls(Path(path).name, str(path), options=options or Options())

    def open(self) -> IO[bytes]:
        if not self.uploaded:
            return Path(self.location).open("rb")
        try:
            return default_storage.open(self.location)
        except FileNotFoundError:
            raise Refusal("The upload is no longer on the server. Upload the file again.") from None


@dataclass(frozen=True)
class Order:
    files: Sequence[File]
    # Import a row whose id is taken by another text.
    keep_both: bool = False
    # Let the files' labels replace differing ones in the project.
    replace_labels: bool = False
    # From a label as the files write it to one of the project's. Mapped to itself, it is added.
    label_map: Mapping[str, str] = field(default_factory=dict)
    # Add every label that the project lacks.
    add_labels: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Order":
        files = [File(**{**file, "options": Options(**file["options"])}) for file in stored["files"]]
        return cls(**{**stored, "files": files})
