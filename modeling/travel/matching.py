"""Which of a project's labels each label of a model file is."""

from django.db import transaction

from annotation.labels import LabelDetails, add_label, comparable, labels_by_name
from annotation.messages import Refusal
from annotation.models import Label, Project
from annotation.projects import create_project
from modeling.methods.portable.card import Card, CardLabel


@transaction.atomic
def project_for(name: str, card: Card) -> Project:
    """A new one with the model's task, and any labels that the model adds to the task's own."""
    project = create_project(name, card.task)
    starters = labels_by_name(project.labels.all())
    for theirs in card.labels:
        if _find(starters, theirs) is None:
            _add(project, theirs)
    match_labels(project, card)
    return project


def match_labels(project: Project, card: Card) -> list[Label]:
    """In the card's order. A project with no labels takes the model's. Call it inside `locked`."""
    if card.item_kind != project.item_kind:
        raise Refusal(
            "A model of whole posts and a project of sentences do not fit, nor the reverse. "
            "Load this model into a project of the task “%(task)s”.",
            task=card.task,
        )
    if not project.labels.exists():
        return [_add(project, theirs) for theirs in card.labels]
    ours = list(project.labels.active().filter(trains=True))
    by_name, matched, missing = labels_by_name(ours), dict[Label, str](), []
    for theirs in card.labels:
        label = _find(by_name, theirs)
        if label is None:
            missing.append(theirs.key)
        elif matched.setdefault(label, theirs.key) != theirs.key:
            raise Refusal(
                "The model's labels “%(one)s” and “%(other)s” are both “%(label)s” here. "
                "Load it into a project that tells them apart.",
                one=matched[label],
                other=theirs.key,
                label=label.key,
            )
    if missing:
        raise Refusal(
            "The model has labels that this project does not train on: %(missing)s. This project has: "
            "%(labels)s. Add or rename labels in the settings, then load it again.",
            missing=", ".join(missing),
            labels=", ".join(label.key for label in ours) or "—",
        )
    return list(matched)


def _find(by_name: dict[str, Label], theirs: CardLabel) -> Label | None:
    names = map(comparable, (theirs.key, theirs.name_ja, theirs.name_en))
    return next((by_name[name] for name in names if name in by_name), None)


def _add(project: Project, theirs: CardLabel) -> Label:
    return add_label(
        project, LabelDetails(theirs.key, theirs.name_ja, theirs.name_en, harmful=theirs.harmful)
    )
