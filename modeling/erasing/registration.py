from annotation.deciding.overlap import REFIT
from annotation.erasing.steps import LEARNERS, STEPS, TEXTLESS_JOBS, Learners
from modeling.ordering import starting

STEPS += [
    "modeling.erasing.traces.drop_derived",
    "modeling.erasing.traces.mask_notes",
    "modeling.erasing.traces.clear_runs",
]
LEARNERS.append(Learners("modeling.erasing.learners.find", "modeling.erasing.learners.delete_runs"))
TEXTLESS_JOBS.update([REFIT, starting.KIND])
