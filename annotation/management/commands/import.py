from argparse import ArgumentTypeError, BooleanOptionalAction
from typing import Any

from django.core.management import CommandError, CommandParser

from annotation.formats.cells import to_json
from annotation.formats.columns import ROLES
from annotation.formats.reading import FORMATS
from annotation.formats.table import Options
from annotation.importing import File, Order, Summary, import_now
from annotation.importing.naming import LISTED
from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.projects import create_project, find_project
from annotation.tasks import TASKS


def pair(argument: str) -> tuple[str, str]:
    left, equals, right = argument.partition("=")
    if not equals:
        raise ArgumentTypeError(f"“{argument}” needs an = sign")
    return left, right


class Command(MiwakeCommand):
    help = "Imports posts, and any labels with them. The project is created if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "files",
            nargs="+",
            metavar="FILE",
            help="CSV, TSV, Excel, JSON, JSON Lines, text, .dat or doccano's .zip",
        )
        add("--project", required=True, metavar="NAME")
        add("--task", choices=TASKS, help="for a new project (default: custom)")
        add("--column", type=pair, action="append", default=[], metavar="ROLE=NAME",
            help=f"the column for a role, or ROLE= for none. Roles: {', '.join(ROLES)}")  # fmt: skip
        add("--encoding", default="", help="such as utf-8, cp932 or euc-jp (default: detected)")
        add("--format", choices=FORMATS, default="", help="default: from the file's name")
        add("--header", action=BooleanOptionalAction, help="whether a table has a header (default: guessed)")
        add("--sheet", default="", metavar="NAME", help="the one Excel sheet to read")
        add("--label", type=pair, action="append", default=[], metavar="NAME=KEY",
            help="read the files' label NAME as the project's label KEY")  # fmt: skip
        add("--add-labels", action="store_true", help="add the labels that the project lacks")
        add("--keep-both", action="store_true", help="import a row whose id belongs to another text")
        add("--replace-labels", action="store_true", help="let the files' labels replace differing ones")
        add("--json", action="store_true", help="print the summary as JSON")

    def handle(self, *args: Any, files: list[str], task: str | None, **given: Any) -> None:
        options = Options(
            given["format"], given["encoding"], given["sheet"], given["header"], dict(given["column"])
        )
        order = Order(
            [File.at(path, options) for path in files],
            keep_both=given["keep_both"],
            replace_labels=given["replace_labels"],
            label_map=dict(given["label"]),
            add_labels=given["add_labels"],
        )
        existing = find_project(given["project"])
        if existing and task and task != existing.task:
            raise Refusal(
                "The project's task is “%(task)s”, and an import cannot change it.", task=existing.task
            )
        project = existing or create_project(given["project"], task or "custom")
        try:
            summary = import_now(project, order, watcher=self.show_progress)
        finally:
            project.refresh_from_db()
            if not (existing or project.posts.exists()):
                project.delete()
        self._report(order, summary, "author" if project.task in ("attribution", "author-pair") else "label")
        if not (summary.new or summary.known or summary.erased):
            raise CommandError("No row could be imported; the causes are listed above.")
        if not existing:
            self.stderr.write(f"Created the project {project.name!r}, with the task {project.task}.")
        self.stdout.write(to_json(summary.to_json()) if given["json"] else _totals(summary))

    def _report(self, order: Order, summary: Summary, needed: str) -> None:
        say = self.stderr.write
        clear = "\x1b[K" if self.stderr.isatty() else ""
        for file, layout in zip(order.files, summary.layouts, strict=True):
            roles = ", ".join(
                role if role == name else f"{role}={name}" for role, name in layout.roles.items()
            )
            read_as = " in ".join(filter(None, [FORMATS[layout.format], layout.encoding]))
            say(f"{clear}{file.name}: {read_as}{', no header' if layout.header is False else ''}; {roles}")
            if kept := [name for name in layout.columns if name not in layout.role_of]:
                say(f"{file.name}: other columns, kept as they are: {', '.join(map(repr, kept))}")
            if (
                needed not in layout.roles
                and layout.format not in ("text", "dat")
                and "references" not in layout.roles
            ):
                hint = f" To name one, import again with --column {needed}=NAME." if kept else ""
                say(f"{file.name}: no {needed} column.{hint}")
        for found in summary.findings:
            place = ":".join(filter(None, [found.file, found.sheet, str(found.line)]))
            # repr keeps a post's line breaks and escape codes from acting on the terminal.
            say(f"{place}: {found.kind.replace('_', ' ')}: {found.message} {found.excerpt!r}")
        if unlisted := summary.noted - len(summary.findings):
            say(f"{unlisted} more such rows are not listed.")
        if added := summary.added_labels:
            more = f" and {len(added) - LISTED} more" if len(added) > LISTED else ""
            say(f"Created the labels {', '.join(map(repr, added[:LISTED]))}{more}.")
        if summary.nameless:
            say(f"{summary.nameless} rows have no author but a mark such as ??? or 名無しさん.")
        if summary.placeholders:
            say(f"Read as no label: {_counted(summary.placeholders)}. To keep one, use --label=NAME=NAME.")
        if summary.unknown:
            names = _counted(summary.unknown_labels)
            say(f"{summary.unknown} rows stay unlabelled, as the project lacks their labels: {names}.")
            say("Import again with --label NAME=KEY or --add-labels to apply them.")
        if summary.conflicting and not order.keep_both:
            say("Conflicting rows were not imported. If they are other posts, import again with --keep-both.")
        if summary.differing and not order.replace_labels:
            say("Differing labels were not applied. To apply them, import again with --replace-labels.")


def _counted(rows: dict[str, int]) -> str:
    return ", ".join(f"{name!r} ({count})" for name, count in rows.items())


def _totals(summary: Summary) -> str:
    always = [f"{summary.new} new", f"{summary.known} known", f"{summary.conflicting} conflicting"]
    counts = {
        "bad": summary.bad,
        "left out as erased": summary.erased,
        "pairs": summary.pairs,
        "labels": summary.labels,
        "annotations": summary.annotations,
        "sentences": summary.sentences,
        "posts with no sentence": summary.without_sentences,
        "posts given new columns": summary.filled,
        "not applied": summary.unapplied,
    }
    return ", ".join(always + [f"{count} {name}" for name, count in counts.items() if count])
