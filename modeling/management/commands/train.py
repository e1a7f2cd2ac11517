import json
from argparse import ArgumentParser
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.messages import Message, Refusal
from annotation.projects import named_project
from modeling.activation import active_run
from modeling.methods.registry import DEFAULT, METHODS
from modeling.models import Run
from modeling.training import train_now

CLASS_FIGURES = ("precision", "recall", "f1", "support")


class Command(MiwakeCommand):
    help = "Trains and evaluates a model, as the Retrain button does. A project's first run becomes active."

    def add_arguments(self, parser: ArgumentParser) -> None:
        takes = "; ".join(f"{each.name}: {', '.join(p.name for p in each.parameters)}" for each in METHODS)
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--method", default=DEFAULT, help=", ".join(each.name for each in METHODS))
        parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=takes)
        parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        project = named_project(options["project"])
        parameters = dict(map(_key_and_value, options["set"]))
        run = train_now(project, options["method"], parameters, self.show_progress)
        if self.stderr.isatty():
            self.stderr.write("\x1b[K", ending="")
        for note in run.notes:
            self.stderr.write(str(Message(**note)))
        if (active := active_run(project)) and active != run:
            self.stderr.write(
                f"Run {active.number} is still the active model; the dashboard can change that."
            )
        self.stdout.write(json.dumps(_summary(run), ensure_ascii=False) if options["json"] else _table(run))


def _key_and_value(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise Refusal("Write a parameter as KEY=VALUE, not “%(given)s”.", given=setting)
    return key.strip(), value


def _summary(run: Run) -> dict[str, Any]:
    classes = run.figures["classes"]
    return {
        "run": run.number,
        "method": run.method,
        "macro_f1": run.figures["macro_f1"],
        "auc": run.figures["auc"],
        "classes": {key: {name: row[name] for name in CLASS_FIGURES} for key, row in classes.items()},
    }


def _table(run: Run) -> str:
    auc = "-" if run.figures["auc"] is None else f"{run.figures['auc']:.3f}"
    lines = [
        f"Run {run.number} ({run.method}): macro F1 {run.figures['macro_f1']:.3f}, AUC {auc}",
        "precision  recall     F1  support  label",
    ]
    for key, row in run.figures["classes"].items():
        lines.append(f"{row['precision']:9.3f}{row['recall']:8.3f}{row['f1']:7.3f}{row['support']:9d}  {key}")
    return "\n".join(lines)
