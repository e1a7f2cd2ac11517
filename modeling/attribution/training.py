"""A run of an attribution method."""

from typing import Any

from annotation.jobs import Progress
from annotation.messages import Message, Refusal
from annotation.models import Job
from modeling.attribution.misses import write_misses
from modeling.evaluation import standings
from modeling.evaluation.attribution import run_attribution
from modeling.evaluation.metrics import figures
from modeling.evaluation.works import gather
from modeling.methods.attribution.attributor import Attributor
from modeling.methods.method import Method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.runs.freezing import freeze
from modeling.runs.frozen import Frozen
from modeling.runs.records import example_counts, keep_record, lock_notes
from modeling.runs.run_files import write_file
from modeling.runs.thawing import examples_of


def train(job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress) -> None:
    train_on(freeze(job.project), job, run, method, parameters, progress)


def train_on(
    frozen: Frozen, job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress
) -> None:
    labels, examples = frozen.label_ids, examples_of(job.project, frozen)
    estimator = method.build(parameters)
    assert isinstance(estimator, Attributor)
    # `gather` gives up a split that leaves too little text, and would then learn from the locked posts.
    if frozen.lock_id and not gather(examples, estimator.length).test:
        raise Refusal(
            "The locked test set and the other posts must each have two authors who fill two texts. "
            "Set a shorter length, or unlock the test set and lock another share."
        )
    outcome = run_attribution(estimator, examples, progress)
    progress(0.95, Message("Drawing the map"))
    keys, predictions = standings.nearest_authors(outcome.comparisons)
    measures = standings.measure(outcome.comparisons, run.seed)
    run.labels = [{"id": labels[key], "key": key} for key in keys]
    run.thresholds = [1 / len(keys)] * len(keys)
    run.notes = [note.to_json() for note in lock_notes(frozen) + outcome.notes]
    run.figures = figures(predictions, keys, run.seed)
    run.report = {
        "summary": {name: measures[name]["value"] for name in standings.MEASURES},
        "length": outcome.length,
        "joinings": len(outcome.comparisons),
        "measures": measures,
        "map": standings.text_map(outcome.comparisons[0], run.seed),
        "trials": outcome.model.trials_,
        # The model's columns, as label ids. `run.labels` has the authors who were tested.
        "candidates": [labels[key] for key in outcome.model.classes_],
    }
    if weights := outcome.weights:
        run.report["weights"] = [
            {"view": view.name, "weight": float(weight), "retention": float(retention)}
            for view, weight, retention in zip(estimator.views, weights.mean, weights.retention, strict=True)
        ]
    run.model_file = write_file(job, "zip", dump_model(outcome.model))
    run.predictions_file = write_file(job, "npz", predictions.to_bytes())
    run.subsets_file = write_misses(job, standings.misses(outcome.comparisons))
    keep_record(run, job, frozen, **example_counts(examples))
