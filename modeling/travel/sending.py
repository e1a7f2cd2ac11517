"""A run's model as one file: its stored archive, with a card added."""

import json
import shutil
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile, ZipInfo

from django.utils.timezone import localdate

from annotation.labels import current_labels
from modeling.families import family_of
from modeling.methods.method import SEED
from modeling.methods.portable.card import (
    FORMAT,
    NAME,
    SUFFIX,
    Card,
    CardLabel,
    Figures,
    require_portable,
    require_small,
)
from modeling.models import Run
from modeling.runs.run_files import open_file
from modeling.travel.loading import origin_of


def file_name(run: Run) -> str:
    return f"{run.project.slug}-run{run.number}{SUFFIX}"


def model_file(run: Run) -> IO[bytes]:
    """A temporary file at its start, which goes when it is closed."""
    from modeling.methods.storage import VERSION

    require_portable(family_of(run.project).kind)
    card = {"format": FORMAT, "version": VERSION, **card_of(run).to_json()}
    file = TemporaryFile()  # noqa: SIM115
    with open_file(run.model_file) as stored:
        require_small(stored.size)
        # Appending alone would take any bytes for a prefix.
        ZipFile(stored).close()
        stored.seek(0)
        shutil.copyfileobj(stored, file)
    with ZipFile(file, "a") as archive:
        archive.writestr(ZipInfo(NAME), json.dumps(card, ensure_ascii=False, indent=1))
    file.seek(0)
    return file


def card_of(run: Run) -> Card:
    """A loaded model keeps its origin and figures, with this project's labels and thresholds."""
    project = run.project
    if origin := origin_of(run):
        return replace(origin, task=project.task, labels=_labels(run))
    return Card(
        task=project.task,
        item_kind=project.item_kind,
        method=run.method,
        parameters={**run.parameters, SEED.name: run.seed},
        labels=_labels(run),
        figures=figures_of(run),
        versions=run.versions,
        project=project.name,
        run=run.number,
        trained=localdate(run.created).isoformat(),
    )


def figures_of(run: Run) -> Figures | None:
    if not (own := run.figures):
        return None
    return Figures.from_json(
        own | {"interval": own["intervals"]["macro_f1"], "baseline": own["baseline"]["macro_f1"]}
    )


def _labels(run: Run) -> list[CardLabel]:
    """As they are served: merged labels are one, with the threshold of the one that remains."""
    today = current_labels(run.project)
    served = dict(
        zip((each["id"] for each in run.labels), run.saved_thresholds or run.thresholds, strict=True)
    )
    labels = []
    for label in dict.fromkeys(today[each] for each in served):
        own = [each for each in run.labels if today[each["id"]] == label]
        threshold = served[label.id if label.id in served else own[-1]["id"]]
        keys = [each["key"] for each in own]
        labels.append(CardLabel(label.key, label.name_ja, label.name_en, label.harmful, threshold, keys))
    return labels
