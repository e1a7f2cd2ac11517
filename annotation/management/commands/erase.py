from typing import Any

from django.core.management import CommandError, CommandParser

from annotation.erasing.cleaning import clean
from annotation.erasing.erasing import delete_learners, erase
from annotation.erasing.finding import Request, find_traces
from annotation.erasing.steps import learners
from annotation.management.base import MiwakeCommand
from annotation.messages import Message
from annotation.projects import named_project
from annotation.sweep import worker_alive


class Command(MiwakeCommand):
    help = "Erases a post or a poster for good. Without --confirm, only says what would go."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--project", required=True, metavar="NAME")
        add("--post", default="", metavar="ID")
        add("--thread", default="", help="the post's thread, if ids repeat")
        add("--author", default="", metavar="NAME")
        add("--keep-copies", action="store_true", help="leave other posts that repeat or quote the text")
        add("--confirm", action="store_true", help="erase")
        add("--delete-runs", action="store_true", help="also delete the runs whose models read the text")

    def handle(self, *args: Any, **given: Any) -> None:
        project = named_project(given["project"])
        request = Request(given["post"], given["thread"], given["author"], given["keep_copies"])
        step = Message("Looking for copies and quotations")
        traces = find_traces(project, request, lambda done: self.show_progress(done, step))
        self.stdout.write(", ".join(f"{name}: {count}" for name, count in traces.counts().items()))
        for each in learners(project, traces.runs):
            self.stdout.write(f"Run {each.number} ({each.method}{', active' * each.active}) read the text.")
        if not given["confirm"]:
            self.stdout.write("Nothing was erased. To erase, add --confirm.")
            return
        erasure = erase(traces, None)
        if given["delete_runs"]:
            self.stdout.write(f"Erased. Runs deleted: {delete_learners(erasure)}.")
        else:
            rest = f" Those models may hold traces; delete them at {erasure.get_absolute_url()}"
            self.stdout.write("Erased." + rest * bool(traces.runs))
        if erasure.compacted:
            return
        address = erasure.get_absolute_url()
        if worker_alive():
            self.stdout.write(
                f"The database's file will be cleaned once nobody is labelling, or at {address}"
            )
            return
        clean(erasure)
        if not erasure.compacted:
            raise CommandError(f"The database's file could not be cleaned. Finish at {address}")
