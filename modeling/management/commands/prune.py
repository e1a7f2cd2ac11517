from argparse import ArgumentParser
from itertools import groupby
from typing import Any

from django.template.defaultfilters import filesizeformat

from annotation.importing import uploads
from annotation.management.base import MiwakeCommand
from annotation.projects import named_project
from modeling.pruning.plan import DAYS, KEEP, Plan, plan_pruning, prune
from modeling.pruning.runs import size_of, stored_size


class Command(MiwakeCommand):
    help = "Deletes old runs, uploads, jobs and stray files. Without --confirm, only says what would go."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--days", type=int, default=DAYS, help=f"keep all that is younger (default: {DAYS})")
        add(
            "--keep",
            type=int,
            default=KEEP,
            help=f"keep this many of a project's newest runs (default: {KEEP})",
        )
        add("--project", metavar="NAME", help="only this project's runs and jobs")
        add("--confirm", action="store_true", help="delete")

    def handle(self, *args: Any, days: int, keep: int, project: str | None, **options: Any) -> None:
        plan = plan_pruning(days, keep, None if project is None else named_project(project))
        for name, runs in groupby(plan.runs, lambda run: run.project.name):
            self.stdout.write(f"Runs of {name}: {', '.join(str(run.number) for run in runs)}")
        rows = _summary(plan)
        for name, count, size in rows:
            self.stdout.write(f"{name:30}{count:8,}  {filesizeformat(size) if size else ''}".rstrip())
        size = sum(size for *_, size in rows)
        if not any(count for _, count, _ in rows):
            self.stdout.write("There is nothing to prune.")
        elif not options["confirm"]:
            self.stdout.write(f"Nothing was deleted. To free {filesizeformat(size)}, add --confirm.")
        else:
            for run in prune(plan):
                size -= size_of(run)
                self.stdout.write(f"Run {run.number} of {run.project.name} is needed now, and stays.")
            self.stdout.write(f"Freed {filesizeformat(size)}.")


def _summary(plan: Plan) -> list[tuple[str, int, int]]:
    """What, how many, and their files' bytes."""
    abandoned = {name for name in plan.files if name.startswith(f"{uploads.FOLDER}/")}
    stray, copies = set(plan.files) - abandoned, plan.upgrade_copies
    return [
        ("Old runs", len(plan.runs), sum(map(size_of, plan.runs))),
        ("Abandoned uploads", len(abandoned), stored_size(abandoned)),
        ("Stray files", len(stray), stored_size(stray)),
        ("Copies from before upgrades", len(copies), sum(copy.stat().st_size for copy in copies)),
        ("Finished jobs", len(plan.jobs), 0),
        ("Expired sessions", len(plan.sessions), 0),
    ]
