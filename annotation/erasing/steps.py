"""How other apps take part. They add dotted paths here when they start."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from django.utils.module_loading import import_string

from annotation.models import Project


@dataclass(frozen=True)
class Learner:
    """A trained model."""

    number: int
    method: str
    created: datetime
    active: bool
    address: str
    # Whether it read any of these posts. That takes reading one of its files.
    read: Callable[[Collection[int]], bool]


@dataclass(frozen=True)
class Learners:
    # (project) -> list[Learner]
    find: str
    # (project, numbers) -> None
    delete: str


# (traces) -> None. They run before the posts go and may run twice, so a failed erasure can be repeated.
STEPS: list[str] = []
LEARNERS: list[Learners] = []


def readers_of(project: Project, post_ids: Collection[int]) -> list[int]:
    return [learner.number for learner in _every_learner(project) if learner.read(post_ids)]


def learners(project: Project, numbers: Collection[int]) -> list[Learner]:
    """Those that still exist."""
    return [learner for learner in _every_learner(project) if learner.number in numbers]


def _every_learner(project: Project) -> list[Learner]:
    return [learner for each in LEARNERS for learner in import_string(each.find)(project)]
