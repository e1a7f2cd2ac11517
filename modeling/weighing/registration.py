"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from annotation.overlap import REFIT
from annotation.sweep import CHORES

KINDS[REFIT] = JobKind("modeling.weighing.refitting.refit")
CHORES.append("modeling.weighing.scheduling.start_due_refits")
