import json
from argparse import ArgumentParser
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.projects import named_project
from modeling.api.suspects import SuspectSerializer
from modeling.suspects.listing import every_suspect
from modeling.suspects.refreshing import current_opinions


class Command(MiwakeCommand):
    help = "Prints the labels that are likely to be wrong, likeliest first, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        project = named_project(options["project"])
        opinions = current_opinions(project, self.show_progress)
        if self.stderr.isatty():
            self.stderr.write("\x1b[K", ending="")
        serializer = SuspectSerializer()
        for suspect in every_suspect(project, opinions):
            self.stdout.write(json.dumps(serializer.to_representation(suspect), ensure_ascii=False))
