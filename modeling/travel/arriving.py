"""The job that makes a run of a model file."""

from pathlib import Path
from typing import Any

from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Job
from modeling.methods.method import SEED
from modeling.methods.portable.card import Card
from modeling.methods.portable.opening import open_model
from modeling.methods.registry import find_method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.runs.run_files import write_file
from modeling.runs.running import publish_run
from modeling.runs.versions import LIBRARIES, NEURAL, installed
from modeling.travel.loading import ELSEWHERE
from modeling.travel.matching import match_labels


def arrive(job: Job, progress: Progress) -> dict[str, Any]:
    """The run has no figures of its own, since nothing was measured on this project's posts."""
    model = open_model(Path(job.parameters["path"]))
    card = model.card
    run = Run(
        project=job.project,
        job=job,
        by=job.by,
        method=card.method,
        parameters=_repeatable(card),
        seed=card.parameters[SEED.name],
        notes=[note.to_json() for note in _notes(card)],
        report={ELSEWHERE: card.to_json()},
        thresholds=[label.threshold for label in card.labels for _ in label.answers],
        versions=_known_versions(card),
        # Written afresh, so that only what was vetted is ever served.
        model_file=write_file(job, "zip", dump_model(model.classifier)),
        seconds=0,
    )
    with locked(job.project):
        pairs = zip(match_labels(job.project, card), card.labels, strict=True)
        run.labels = [{"id": ours.id, "key": key} for ours, theirs in pairs for key in theirs.answers]
        return publish_run(run, progress)


def _repeatable(card: Card) -> dict[str, Any]:
    """Automatic retraining repeats these, and must not fetch an encoder that a file has named."""
    own = find_method(card.method, card.item_kind).own_parameters
    return {each.name: card.parameters[each.name] for each in own if each.type != "string" or each.choices}


def _known_versions(card: Card) -> dict[str, str]:
    return {name: card.versions[name] for name in ("Python", *LIBRARIES, *NEURAL) if name in card.versions}


def _notes(card: Card) -> list[Message]:
    values: dict[str, Any] = {"project": card.project, "run": card.run}
    if card.figures:
        first = Message(
            "Loaded from a file, and measured elsewhere: run %(run)s of “%(project)s” had macro F1 %(f1)s on "
            "%(count)s items there. It has not been tested on this project's posts.",
            values | {"f1": f"{card.figures.macro_f1:.3f}", "count": f"{card.figures.support:,}"},
        )
    else:
        first = Message(
            "Loaded from a file: run %(run)s of “%(project)s”. It was tested neither there nor here.", values
        )
    changed = [
        f"{name} {then} → {installed(name)}"
        for name, then in _known_versions(card).items()
        if name != "Python" and then != installed(name)
    ]
    versions = Message(
        "It was trained with other versions, so its scores may differ a little: %(changes)s.",
        {"changes": ", ".join(changed)},
    )
    return [first, versions] if changed else [first]
