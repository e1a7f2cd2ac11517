"""Imported once the apps are ready."""

from annotation.deciding.overlap import REFIT
from annotation.jobs import KINDS, JobKind
from annotation.sweep import CHORES

KINDS[REFIT] = JobKind("modeling.weighing.refitting.refit", textless=True)
CHORES.append("modeling.weighing.scheduling.start_due_refits")
