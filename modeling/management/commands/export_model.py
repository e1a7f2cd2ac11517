import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.projects import named_project
from modeling.runs.activation import active_run
from modeling.travel.sending import file_name, model_file


class Command(MiwakeCommand):
    help = "Writes a run's model as one file, and prints its name. It holds traces of the training text."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--run", type=int, metavar="NUMBER", help="default: the active model")
        parser.add_argument("-o", "--output", metavar="FILE", help="default: PROJECT-runNUMBER.miwake")

    def handle(self, *args: Any, **options: Any) -> None:
        project, number = named_project(options["project"]), options["run"]
        if number is None:
            if (run := active_run(project)) is None:
                raise Refusal("This project has no model yet. Press Retrain, or run “miwake train”.")
        elif (run := project.runs.filter(number=number).first()) is None:
            raise Refusal("This project has no run %(number)s.", number=number)
        path = Path(options["output"] or file_name(run))
        with model_file(run) as file, path.open("wb") as output:
            shutil.copyfileobj(file, output)
        self.stdout.write(str(path))
