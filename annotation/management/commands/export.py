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
    help = "Write a project's posts with their final labels, or with every annotation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--format", choices=WRITERS, help="default: FILE's extension, else jsonl")
        parser.add_argument("--content", choices=CONTENTS, default="labels", help="default: labels")
        parser.add_argument("--labelled", action="store_true", help="leave out unlabelled posts")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *args: Any, project: str, output: Path | None, **options: Any) -> None:
        extension = output.suffix.lower().removeprefix(".") if output else ""
        format_ = options["format"] or (extension if extension in WRITERS else "jsonl")
        if format_ == "xlsx" and not output and sys.stdout.isatty():
            raise Refusal("An Excel workbook cannot be shown here. Name a file with -o.")
        chunks = export(named_project(project), format_, options["content"], options["labelled"]).chunks
        if output:
            with output.open("wb") as file:
                file.writelines(chunks)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
