import codecs
import gc
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import nullcontext
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

import orjson

from annotation.formats.encoding import ENCODINGS, detect
from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.models import Project
from annotation.projects import named_project
from modeling.families import family_of
from modeling.serving.choices import has_filter
from modeling.serving.scoring_limits import require_scorable
from modeling.serving.screening import Incoming, scoring_filter, screen_with


class Command(MiwakeCommand):
    help = "Scores texts as the scoring API does: one text a line in, one JSON object a line out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument(
            "file", nargs="?", default="-", metavar="FILE", help="default: standard input, in UTF-8"
        )

    def handle(self, *args: Any, project: str, file: str, **options: Any) -> None:
        found = named_project(project)
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as source:
            encoding = "utf-8"
            if file != "-" and source.seekable():
                encoding = detect(source, encoding)
                source.seek(0)

            # Refuses before waiting for input.
            _score(found, [])
            # Otherwise each full collection scans the libraries that came with the model.
            gc.freeze()
            try:
                for lines in _batches(cast(BufferedReader, source), encoding):
                    verdicts = _score(found, [line.removesuffix("\r") for line in lines])
                    self.stdout.write(b"\n".join(orjson.dumps(verdict) for verdict in verdicts).decode())
                    self.stdout.flush()
            except UnicodeDecodeError:
                raise Refusal(
                    "The texts to score are not valid %(encoding)s.",
                    encoding=ENCODINGS.get(encoding, encoding),
                ) from None


def _score(project: Project, lines: list[str]) -> list[Any]:
    """An empty line is answered too, so that the answers line up with the input."""
    if has_filter(project):
        return screen_with(scoring_filter(project), [Incoming(line) for line in lines])
    return family_of(project).call("scorer", project).score(lines)


def _batches(source: BufferedReader, encoding: str) -> Iterator[list[str]]:
    """The whole lines that have arrived: a file goes in large batches, and a pipe is answered at once."""
    rest, codec = "", "utf-8-sig" if encoding == "utf-8" else encoding
    for chunk in codecs.iterdecode(iter(lambda: source.read1(2**15), b""), codec):
        *lines, rest = (rest + chunk).split("\n")
        require_scorable(texts=1, characters=max(map(len, [*lines, rest])))
        if lines:
            yield lines
    if rest:
        yield [rest]
