"""How each sort of project is trained, shown and served. Each step loads only where it is used."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from annotation.models import Project


@dataclass(frozen=True)
class Family:
    # Which methods suit it: those that have this in their `item_kinds`.
    kind: str
    # (project, method, parameters). Refuses, saying what is missing, if a run could not start.
    check: str = "modeling.runs.labelled.check"
    # (job, run, method, parameters, progress). Fills the unsaved run.
    train: str = "modeling.runs.classifying.train"
    # (frozen, job, run, method, parameters, progress). The same, from labels that are already frozen.
    train_on: str = "modeling.runs.classifying.train_on"
    # (request, run) -> the run's page.
    page: str = "modeling.views.dashboard.page"
    # (project) -> something with `run_number` and `score(texts)`.
    scorer: str = "modeling.serving.scoring.Scorer.of"

    def call(self, step: str, *arguments: Any) -> Any:
        return resolve_name(getattr(self, step))(*arguments)


def _in_package(kind: str, package: str) -> Family:
    steps = ("checking.check", "training.train", "training.train_on", "page.page", "scoring.scorer")
    return Family(kind, *(f"{package}.{step}" for step in steps))


BY_TASK = {
    "author-pair": _in_package("pair", "modeling.verification"),
    "attribution": _in_package("author", "modeling.attribution"),
}


def family_of(project: Project) -> Family:
    return BY_TASK.get(project.task) or Family(project.item_kind)
