"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from modeling.travel.loading import KIND

KINDS[KIND] = JobKind("modeling.travel.arriving.arrive", "modeling.runs.run_files.remove_files")
