from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.projects import named_project
from modeling.dataset.archive import export_dataset


class Command(MiwakeCommand):
    help = "Writes a zip of train and test files with a data sheet, for Hugging Face datasets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: PROJECT-dataset.zip")
        parser.add_argument("--seed", type=int, default=0, help="where no test set is imported or locked")
        parser.add_argument("--real-names", action="store_true", help="instead of pseudonyms")
        parser.add_argument("--language", choices=["en", "ja"], default="en", help="of the data sheet")

    def handle(self, *args: Any, project: str, output: Path | None, **options: Any) -> None:
        if output and output.suffix.lower() not in ("", ".zip"):
            raise Refusal("A dataset is a zip file. End the name with .zip.")
        file = export_dataset(
            named_project(project), not options["real_names"], options["seed"], options["language"]
        )
        with (output or Path(file.name)).open("wb") as target:
            target.writelines(file.chunks)
        self.stderr.write(f"Wrote {output or file.name}")
