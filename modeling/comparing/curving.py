"""The job that draws a learning curve."""

from typing import Any

from annotation.jobs import Progress
from annotation.messages import Message
from annotation.models import Job
from modeling.evaluation.learning import learning_curve
from modeling.methods.method import SEED
from modeling.methods.registry import find_method
from modeling.runs.classifying import with_unlabelled
from modeling.runs.freezing import freeze
from modeling.runs.thawing import examples_of, unlabelled_texts


def make_curve(job: Job, progress: Progress) -> dict[str, Any]:
    progress(0, Message("Reading the texts"))
    project, parameters = job.project, job.parameters["parameters"]
    method = find_method(job.parameters["method"], project.item_kind)
    frozen = freeze(project, method.reads_rules)
    estimator = method.build(parameters, frozen.rules)
    unlabelled = unlabelled_texts(project, with_unlabelled(frozen, estimator, project))
    return learning_curve(
        estimator, examples_of(project, frozen), parameters[SEED.name], progress, unlabelled
    )
