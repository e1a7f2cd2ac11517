"""`miwake check`. It has another name here, because Django calls its own `check` by name (config/cli.py)."""

import io
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson
from django.core.management import CommandParser

from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.projects import named_project
from modeling.sarcasm.draft_limits import MAX_CHARACTERS


class Command(MiwakeCommand):
    help = "Checks a draft for sarcasm and slander: one JSON object a sentence. The draft is not stored."

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, "check", **kwargs)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", metavar="NAME", help="use its lexicon, patterns and active model")
        parser.add_argument(
            "file", nargs="?", default="-", metavar="FILE", help="UTF-8; default: standard input"
        )

    def handle(self, *args: Any, project: str | None, file: str, **options: Any) -> None:
        found = None if project is None else named_project(project)
        source = sys.stdin.buffer if file == "-" else Path(file).open("rb")  # noqa: SIM115
        with io.TextIOWrapper(source, "utf-8-sig", newline="") as reader:
            try:
                draft = reader.read(MAX_CHARACTERS + 1)
            except UnicodeDecodeError:
                raise Refusal("The draft must be in UTF-8.") from None
        from modeling.sarcasm.drafts import Checker

        for sentence in Checker.of(found).check(draft):
            row = {field: getattr(sentence, field) for field in ("text", "label", "kind", "reasons")}
            self.stdout.write(orjson.dumps(row).decode())
