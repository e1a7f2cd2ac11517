"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from modeling.slices.starting import KIND
from modeling.training import AFTER_RUN

KINDS[KIND] = JobKind("modeling.slices.searching.search", "modeling.run_files.remove_files")
AFTER_RUN.append("modeling.slices.starting.search_after_run")
