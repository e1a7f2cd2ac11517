"""How other apps take part. They add dotted paths here when they start."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.utils.module_loading import import_string

from annotation.models import Project


@dataclass(frozen=True)
class Learner:
    """A trained model that read an erased post."""

    number: int
    method: str
    created: datetime
    active: bool
    address: str


@dataclass(frozen=True)
class Learners:
    # (project, post ids) -> list[Learner]
    find: str
    # (project, numbers) -> None
    delete: str


# (traces) -> None. They run before the posts go and may run twice, so a failed erasure can be repeated.
STEPS: list[str] = []
LEARNERS: list[Learners] = []
# Kinds of job that keep nothing of a text, so that an erasure need not wait for them.
TEXTLESS_JOBS: set[str] = set()


def learners_of(project: Project, post_ids: Collection[int]) -> list[Learner]:
    return [learner for each in LEARNERS for learner in import_string(each.find)(project, post_ids)]
