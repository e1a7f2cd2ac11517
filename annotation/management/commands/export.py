import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotation.exporting import CONTENTS, export
from annotation.formats.writing import WRITERS
from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.projects import named_project


class Command(MiwakeCommand):
    help = "Writes a project's posts with their final labels, or with every annotation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--format", choices=WRITERS, help="default: FILE's extension, else jsonl")
        parser.add_argument("--content", choices=CONTENTS, default="labels", help="default: labels")
        parser.add_argument("--labelled", action="store_true", help="leave out unlabelled posts")
        parser.add_argument(
            "--pseudonyms", action="store_true", help="replace annotators' and posters' names"
        )
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *args: Any, project: str, output: Path | None, **options: Any) -> None:
        format_ = _format(output, options["format"])
        if format_ == "xlsx" and not output and sys.stdout.isatty():
            raise Refusal("An Excel workbook cannot be shown here. Name a file with -o.")
        choices = {name: options[name] for name in ("content", "labelled", "pseudonyms")}
        chunks = export(named_project(project), format_, **choices).chunks
        if output:
            with output.open("wb") as file:
                file.writelines(chunks)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()


def _format(output: Path | None, asked: str | None) -> str:
    """A name with no extension, such as /dev/stdout, takes any format."""
    extension = output.suffix.lower().removeprefix(".") if output else ""
    if extension and extension not in WRITERS:
        raise Refusal(
            "An export cannot be a .%(extension)s file. End the name with one of: %(extensions)s.",
            extension=extension,
            extensions=", ".join(f".{name}" for name in WRITERS),
        )
    if extension and asked and extension != asked:
        raise Refusal(
            "The format is %(format)s, but the file's name ends in .%(extension)s. Change one of them.",
            format=asked,
            extension=extension,
        )
    return asked or extension or "jsonl"
