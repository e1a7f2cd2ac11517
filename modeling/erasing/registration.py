from annotation.erasing.steps import LEARNERS, STEPS, Learners

STEPS += [
    "modeling.erasing.traces.drop_derived",
    "modeling.erasing.traces.mask_notes",
    "modeling.erasing.traces.clear_runs",
]
LEARNERS.append(Learners("modeling.erasing.learners.find", "modeling.erasing.learners.delete_runs"))
