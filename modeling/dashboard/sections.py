"""The parts of a run's page that only some runs have, from `Run.report`."""

from typing import Any

from annotation.sarcasm_kinds import KINDS
from modeling.dashboard.report import class_figures
from modeling.models import Run
from modeling.runs.results import classes_of

COMPARED = ("precision", "recall", "f1")


def method_sections(run: Run) -> dict[str, Any]:
    stored, sections = run.report, dict[str, Any]()
    if "closed" in stored:
        sections["closed"] = [
            (
                each,
                [
                    [figures[name] for name in COMPARED] if figures["support"].value else None
                    for figures in both
                ],
            )
            for each in classes_of(run)
            for both in [(class_figures(run, each), class_figures(run, each, closed=True))]
        ]
    if "kinds" in stored:
        sections["kinds"] = [(KINDS.get(each["key"]), each) for each in stored["kinds"]]
    if "patterns" in stored:
        ranked = sorted(stored["patterns"]["each"], key=lambda each: -each["hits"])
        sections["patterns"] = stored["patterns"] | {
            "matching": [(KINDS.get(each["kind"]), each) for each in ranked if each["hits"]],
            "idle": [each for each in ranked if not each["hits"]],
        }
    if "word_lists" in stored:
        classes = {each.key: each for each in classes_of(run)}
        lists = stored["word_lists"]["lists"]
        sections["word_lists"] = [(classes[each["label"]], each["words"]) for each in lists]
    return sections
