from argparse import ArgumentParser
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.projects import named_project
from modeling.models.filters import POSTS_A_MINUTE
from modeling.serving.tokens import create_token, revoke_token


class Command(MiwakeCommand):
    help = "Prints a new scoring token, with which a forum can score and submit posts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--name", default="", help="what it is for")
        parser.add_argument(
            "--limit", type=int, default=POSTS_A_MINUTE, help="posts a minute (default: %(default)s)"
        )
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--list", action="store_true", help="list the project's tokens instead")
        instead.add_argument("--revoke", type=int, metavar="NUMBER", help="revoke a listed token instead")

    def handle(self, *args: Any, project: str, name: str, limit: int, **options: Any) -> None:
        found = named_project(project)
        if options["list"]:
            for token in found.scoring_tokens.all():
                self.stdout.write(f"{token.id}\t…{token.ending}\t{token.posts_a_minute}\t{token.name}")
        elif options["revoke"] is not None:
            revoke_token(found, options["revoke"])
        else:
            self.stdout.write(create_token(found, name, limit)[1])
