"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from modeling.taking.again import AGAIN

KINDS[AGAIN] = JobKind(
    "modeling.taking.repeating.repeat", "modeling.runs.run_files.remove_files", trains=True
)
