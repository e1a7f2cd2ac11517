"""The job that makes one of a comparison's runs."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from django.core.files.storage import default_storage

from annotation.jobs import Progress
from annotation.messages import Message
from annotation.models import Job
from modeling.methods.classifier import Classifier
from modeling.models import Comparison
from modeling.runs.classifying import train_on
from modeling.runs.freezing import freeze
from modeling.runs.frozen import Frozen
from modeling.runs.run_files import write_into
from modeling.runs.running import begin_run, publish_run
from modeling.runs.thawing import thaw
from modeling.text.analysis import Text

TIMED_BATCH = 200
TIMED_SECONDS = 0.3


def enter(job: Job, progress: Progress) -> dict[str, Any]:
    started = time.monotonic()
    run, method, parameters = begin_run(job, progress)
    run.comparison, run.listed = job.comparisons.get(), False
    frozen = _shared_labels(run.comparison)
    # Jobs share the processor, so each counts its own thread's time. Neural methods work outside that thread.
    clock = time.monotonic if method.needs else time.thread_time
    # Loads the dictionary and the vectors, which would otherwise count against whichever method came first.
    _ = Text("辞書を読む").pooled_vectors
    method.build(parameters, frozen.rules)

    before = clock()
    model = train_on(frozen, job, run, method, parameters, progress)
    training = clock() - before
    run.seconds = time.monotonic() - started
    rows = frozen.labelled[:: max(len(frozen.labelled) // TIMED_BATCH, 1)][:TIMED_BATCH]
    texts = [text for batch in thaw(job.project, (row.place for row in rows)) for text in batch.values()]
    speed = _speed(model, texts, clock, progress)
    return publish_run(
        run, progress, training_seconds=training if method.learns else None, items_a_second=speed
    )


def _speed(
    model: Classifier, batch: Sequence[Text], clock: Callable[[], float], progress: Progress
) -> float | None:
    """Each batch is analysed afresh, as a new post would be."""
    scored, before = 0, clock()
    while batch and clock() - before < TIMED_SECONDS:
        progress(1, Message("Timing the model"))
        model.predict_proba([Text(text.original, text.before, text.after) for text in batch])
        scored += len(batch)
    return scored / (clock() - before) if scored else None


def _shared_labels(comparison: Comparison) -> Frozen:
    """If two jobs freeze the labels at once, both go on with the copy that was stored first."""
    if not comparison.frozen_file:
        project = comparison.project
        content = freeze(project, with_rules=project.item_kind == "sentence").to_bytes()
        name = write_into(f"runs/{project.id}", "json.gz", content)
        if not Comparison.objects.filter(id=comparison.id, frozen_file="").update(frozen_file=name):
            default_storage.delete(name)
        comparison.refresh_from_db()
    return Frozen.read(comparison.frozen_file)
