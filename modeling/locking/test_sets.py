"""Locking a test set: rows that every run is tested on, and that nothing may learn from."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.formats.cells import batches
from annotation.locked_rows import current_lock, locked_items, locked_posts
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import LockedSet, LockedUnit, Project, User
from modeling.locking.test_samples import Sample, Tally, draw, group_sizes, grouped_by, tally, visible_posts
from modeling.methods.method import SEED
from modeling.methods.parameters import Parameter
from modeling.models import Run

PERCENT = Parameter("percent", Message("Share to lock, in percent"), 20, 1, 90)
UNITS_A_BATCH = 2000


def locked_filter(project: Project) -> Q:
    """On `Item`: those of the locked test set, later posts of its threads included. None without one."""
    return locked_items(current_lock(project))


def preview(project: Project, percent: Any, seed: Any) -> Tally:
    return tally(project, draw(project, int(PERCENT.read(percent)), int(SEED.read(seed))))


def held_by(lock: LockedSet) -> Tally:
    project, units = lock.project, list(lock.units.values_list("kind", "name", "thread", "post_key"))
    sample = Sample(units, set(), group_sizes(project))
    if len(groups := sample.groups) < len(units):
        posts = visible_posts(project).filter(locked_posts(lock)).values_list("id", grouped_by(project).value)
        sample.singles.update(post for post, group in posts if group not in groups)
    return tally(project, sample)


def lock_test_set(project: Project, percent: Any, seed: Any, by: User | None = None) -> LockedSet:
    """Written in short steps, so that labelling goes on. It counts only once the last has committed."""
    _require_unlocked(project)
    lock = LockedSet(project=project, percent=int(PERCENT.read(percent)), seed=int(SEED.read(seed)), by=by)
    sample = draw(project, lock.percent, lock.seed)
    lock.save()
    for batch in batches(sample.units, UNITS_A_BATCH):
        units = [
            LockedUnit(locked_set=lock, kind=kind, name=name, thread=thread, post_key=post)
            for kind, name, thread, post in batch
        ]
        with locked(project):
            LockedUnit.objects.bulk_create(units)
    with locked(project):
        _require_unlocked(project)
        lock.locked = timezone.now()
        lock.save()
    return lock


def unlock_test_set(project: Project, by: User | None = None) -> None:
    with locked(project):
        if not (lock := current_lock(project)):
            raise Refusal("No test set is locked.")
        lock.unlocked, lock.unlocked_by = timezone.now(), by
        lock.save()


def lock_record(project: Project) -> QuerySet[LockedSet]:
    """Every test set that has been locked, newest first."""
    return project.locked_sets.exclude(locked=None).select_related("by", "unlocked_by")


def runs_that_saw(project: Project, lock: LockedSet | None) -> QuerySet[Run]:
    """Those made without this test set, or without the one that would be locked now."""
    return project.runs.exclude(locked_set=lock) if lock else project.runs.all()


def _require_unlocked(project: Project) -> None:
    if current_lock(project):
        raise Refusal("A test set is already locked. Unlock it first.")
