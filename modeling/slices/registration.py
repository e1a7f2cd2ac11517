"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from modeling.runs.training import AFTER_RUN
from modeling.slices.starting import KIND

KINDS[KIND] = JobKind("modeling.slices.searching.search", "modeling.runs.run_files.remove_files")
AFTER_RUN.append("modeling.slices.starting.search_after_run")
