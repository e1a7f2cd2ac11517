"""A project's filter as it stands now. It is kept in memory, and one quick query a request keeps it true."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import connection

from annotation.messages import Message
from annotation.models import Project
from modeling.runs.loading import start_loading
from modeling.serving.choices import category_labels, filter_settings, require_filter

if TYPE_CHECKING:
    from modeling.serving.deciders import Decider

KEPT = 64


@dataclass(frozen=True)
class Filter:
    """Labels are given by key."""

    decider: "Decider | None"
    held: frozenset[str]
    abuse: frozenset[str]
    categories: dict[str, frozenset[str]]
    """Only those that the decider can answer."""
    by_sentence: bool
    watch_only: bool
    sample_percent: float

    @property
    def obstacle(self) -> Message | None:
        """Why it cannot tell allow from hold."""
        if self.decider is None:
            return Message(
                "This project has no model yet, and no word list for a label that it holds. "
                "Add a word list, or train a model."
            )
        if not self.held:
            return Message("This project holds no label. Choose the labels to hold under “Live filter”.")
        if not self.held & self.decider.keys:
            return Message(
                "The active model has learnt none of the held labels. Retrain, or hold another label."
            )
        return None


class _Place:
    def __init__(self) -> None:
        self.building = threading.Lock()
        self.kept: tuple[list[Any], Filter | None] = [], None


def filter_of(project: Project) -> Filter:
    """In a web server, the previous filter answers while a newly activated model is slow to load."""
    require_filter(project)
    place, state = _place(project.id), _state(project)
    seen, previous = place.kept
    if previous and seen == state:
        return previous
    file, was = state[0][0], seen[0][0] if seen else None
    if previous and not previous.obstacle and settings.MODEL_PATIENCE is not None and file not in (None, was):
        loading = start_loading(file)
        if not loading.done_within(settings.MODEL_PATIENCE):
            return previous
    with place.building:
        state, (seen, built) = _state(project), place.kept
        if built is None or seen != state:
            built = _build(project)
            place.kept = state, built
        return built


@lru_cache(maxsize=KEPT)
def _place(project_id: int) -> _Place:
    return _Place()


def _build(project: Project) -> Filter:
    from modeling.serving.deciders import decider_of

    chosen = filter_settings(project)
    held = chosen.held_labels()
    decider = decider_of(project, held)
    known = decider.keys if decider else frozenset()
    categories = {
        name: known & {each.key for each in labels} for name, labels in category_labels(chosen).items()
    }
    return Filter(
        decider,
        held=frozenset(label.key for label in held),
        abuse=frozenset(project.labels.listed().filter(harmful=True).values_list("key", flat=True)),
        categories={name: keys for name, keys in categories.items() if keys},
        by_sentence=project.item_kind == "sentence",
        watch_only=chosen.watch_only,
        sample_percent=chosen.sample_percent,
    )


def _state(project: Project) -> list[Any]:
    """All that a filter is built from, a row a label, beginning with the model's file."""
    with connection.cursor() as cursor:
        cursor.execute(*_state_query(project.id))
        return cursor.fetchall() or [(None,)]


@lru_cache(maxsize=KEPT)
def _state_query(project_id: int) -> tuple[str, tuple[Any, ...]]:
    """Building the SQL takes ten times as long as running it."""
    run = (f"model_settings__active_run__{name}" for name in ("model_file", "id", "saved_thresholds"))
    label = (f"labels__{name}" for name in ("id", "key", "state", "harmful", "position", "merged_into"))
    rows = Project.objects.filter(id=project_id).values_list(
        *run, "created", "filter_settings__changed", *label
    )
    return rows.order_by("labels__id").query.sql_with_params()
