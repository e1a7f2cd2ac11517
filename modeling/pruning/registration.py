"""Imported once the apps are ready."""

from annotation.erasing.steps import STEPS

STEPS.append("modeling.pruning.leftovers.forget_upgrade_copies")
