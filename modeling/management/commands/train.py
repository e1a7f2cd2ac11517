import json
from argparse import ArgumentParser
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.messages import Message, Refusal
from annotation.projects import named_project
from modeling.methods.registry import DEFAULT, METHODS
from modeling.models import Run
from modeling.runs.activation import active_run
from modeling.runs.training import train_now
from modeling.taking.again import matched, repeat_now, verdict

CLASS_FIGURES = ("precision", "recall", "f1", "support")


class Command(MiwakeCommand):
    help = "Trains and evaluates a model, as the Retrain button does. A project's first run becomes active."

    def add_arguments(self, parser: ArgumentParser) -> None:
        named = {each.name: ", ".join(parameter.name for parameter in each.parameters) for each in METHODS}
        takes = "; ".join(f"{name}: {parameters}" for name, parameters in named.items())
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--method", help=f"{', '.join(named)} (default: {DEFAULT})")
        parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=takes)
        parser.add_argument(
            "--again", type=int, metavar="RUN", help="make that run again from its frozen labels, and compare"
        )
        parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        project = named_project(options["project"])
        parameters = dict(map(_key_and_value, options["set"]))
        if options["again"] is None:
            run = train_now(project, options["method"] or DEFAULT, parameters, self.show_progress)
        elif options["method"] or parameters:
            raise Refusal("--again keeps the run's method and parameters. Leave out --method and --set.")
        elif original := project.runs.filter(number=options["again"]).first():
            run = repeat_now(original, self.show_progress)
        else:
            raise Refusal("This project has no run %(number)s.", number=options["again"])
        if self.stderr.isatty():
            self.stderr.write("\x1b[K", ending="")
        for note in run.notes:
            self.stderr.write(str(Message(**note)))
        if run.original:
            self.stderr.write(str(verdict(run)))
        elif (active := active_run(project)) and active != run:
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
    summary = {"run": run.number, "method": run.method, **_figures(run.figures)}
    if run.original:
        summary |= {"again": run.original.number, "matched": matched(run)}
    if "closed" in run.report:
        summary["closed"] = _figures(run.report["closed"])
    summary |= run.report.get("summary", {})
    return summary | {name: run.report[name] for name in ("patterns", "kinds") if name in run.report}


def _figures(figures: dict[str, Any] | None) -> dict[str, Any]:
    if figures is None:
        return {"macro_f1": None, "auc": None, "classes": {}}
    classes = {key: {name: row[name] for name in CLASS_FIGURES} for key, row in figures["classes"].items()}
    return {"macro_f1": figures["macro_f1"], "auc": figures["auc"], "classes": classes}


def _table(run: Run) -> str:
    lines = _figure_lines(f"Run {run.number} ({run.method})", run.figures)
    lines += [
        f"{name}: {value:.3f}" for name, value in run.report.get("summary", {}).items() if value is not None
    ]
    if "closed" in run.report:
        lines += _figure_lines("Closed test, on the training items", run.report["closed"])
    if patterns := run.report.get("patterns"):
        lines += [
            f"Items matched: {patterns['together']['hits']} of {patterns['sentences']}",
            "   hits  pattern",
        ]
        lines += [f"{each['hits']:7d}  {each['key']}  {each['form']}" for each in patterns["each"]]
    return "\n".join(lines)


def _figure_lines(title: str, figures: dict[str, Any] | None) -> list[str]:
    if figures is None:
        return [f"{title}: not tested"]
    auc = "-" if figures["auc"] is None else f"{figures['auc']:.3f}"
    lines = [
        f"{title}: macro F1 {figures['macro_f1']:.3f}, AUC {auc}",
        "precision  recall     F1  support  label",
    ]
    for key, row in figures["classes"].items():
        lines.append(f"{row['precision']:9.3f}{row['recall']:8.3f}{row['f1']:7.3f}{row['support']:9d}  {key}")
    return lines
