"""Imported once the apps are ready."""

from annotation.jobs import KINDS, JobKind
from annotation.sweep import CHORES
from modeling.ordering.seeds import SEARCH
from modeling.ordering.starting import KIND

KINDS[KIND] = JobKind("modeling.ordering.reordering.reorder", textless=True)
KINDS[SEARCH] = JobKind("modeling.ordering.searching.search", "modeling.ordering.seeds.forget_text")
CHORES.append("modeling.ordering.starting.start_due_orderings")
