from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.projects import find_project
from annotation.wording import say
from modeling.methods.portable.opening import open_model
from modeling.runs.activation import activate, active_run
from modeling.travel.loading import load_file
from modeling.travel.matching import project_for


class Command(MiwakeCommand):
    help = "Loads a model file as a new run. A project that does not exist is created, with the model's task."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--activate", action="store_true", help="serve it in place of the active model")

    def handle(self, *args: Any, file: Path, project: str, **options: Any) -> None:
        run = load_file(find_project(project) or project_for(project, open_model(file).card), file)
        if options["activate"]:
            activate(run)
        for note in run.notes:
            self.stderr.write(say(note))
        state = "It is the active model." if run == active_run(run.project) else "It is not active."
        self.stdout.write(f"Loaded as run {run.number}. {state}")
