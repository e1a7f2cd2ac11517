"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from modeling.review.index_jobs import KIND
from modeling.runs.training import AFTER_RUN

KINDS[KIND] = JobKind("modeling.review.indexing.make_index", "modeling.runs.run_files.remove_files")
AFTER_RUN.append("modeling.review.index_jobs.after_run")
