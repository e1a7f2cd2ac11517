"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from annotation.sweep import CHORES
from modeling.comparing.starting import CURVE, ENTRY

KINDS[ENTRY] = JobKind(
    "modeling.comparing.entering.enter",
    "modeling.runs.run_files.remove_files",
    side_by_side=True,
    trains=True,
)
KINDS[CURVE] = JobKind("modeling.comparing.curving.make_curve", side_by_side=True, trains=True)
CHORES.append("modeling.comparing.starting.discard_frozen_labels")
