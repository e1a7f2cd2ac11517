"""Settling many items again, in short steps between which labelling goes on.

A small piece of work is done at once. A large one becomes a job, which is taken up again if it is cut short.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from annotation.deciding.consensus import Cause, Route, settle
from annotation.deciding.tally import UNDECIDED, Outcome
from annotation.formats.cells import batches
from annotation.jobs import Progress, queue_job
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Annotation, Gold, Item, Job, Lease, Project, User
from annotation.models.reviewing import Example, LabelChange

KIND = "resettle"
AT_ONCE = 1000
STEP = 500


@dataclass(frozen=True)
class Work:
    route: str
    # The items of this person, or these items. With neither, all.
    annotator_id: int | None = None
    item_ids: Sequence[int] | None = None
    # For relabelling: later answers stay, and an item that has been sent since is not sent again.
    last_annotation: int = 0
    last_change: int = 0


def resettle(project: Project, work: Work, by: User | None) -> Job | None:
    """None if it is already done."""
    item_ids = _items(project, work, AT_ONCE + 1)
    if len(item_ids) > AT_ONCE:
        return queue_job(project, KIND, asdict(work), by)
    _perform(project, work, item_ids, by)
    return None


def run_resettling(job: Job, progress: Progress) -> None:
    work, step = Work(**job.parameters), Message("Updating the items")
    _perform(job.project, work, _items(job.project, work), job.by, lambda done: progress(done, step))


def unfinished_resettling(project: Project) -> Job | None:
    return project.jobs.filter(kind=KIND, state__in=Job.UNFINISHED).order_by("id").first()


@contextmanager
def short_turn(project: Project) -> Iterator[None]:
    """The lock, and then a pause: a writer that waits for SQLite sleeps, and would miss a shorter gap."""
    with locked(project):
        start = time.monotonic()
        yield
    time.sleep(min(time.monotonic() - start, 0.1))


def _items(project: Project, work: Work, limit: int | None = None) -> Sequence[int]:
    if work.item_ids is not None:
        return work.item_ids
    project.refresh_from_db(fields=["visible_through"])
    items = Item.objects.of(project)
    if work.annotator_id:
        answers = Annotation.objects.filter(annotator_id=work.annotator_id, current=True)
        items = items.filter(id__in=answers.values("item_id"))
    return list(items.order_by("id").values_list("id", flat=True)[:limit])


def _perform(
    project: Project,
    work: Work,
    item_ids: Sequence[int],
    by: User | None,
    report: Callable[[float], None] = lambda _: None,
) -> None:
    cause = Cause.of(work.route, by)
    for number, batch in enumerate(batches(item_ids, STEP)):
        report(number * STEP / len(item_ids))
        with short_turn(project):
            starting = {}
            if work.route == Route.RELABELLING:
                starting = _withdraw(batch, work)
            elif work.route == Route.BACK:
                starting = _had_labels(batch)
            settle(project, starting if work.route == Route.RELABELLING else batch, cause, starting)


def _withdraw(item_ids: list[int], work: Work) -> dict[int, Outcome]:
    since = LabelChange.objects.filter(
        item_id__in=item_ids, id__gt=work.last_change, route__in=[Route.RELABELLING, Route.RULING]
    )
    gold = Gold.objects.filter(item_id__in=item_ids)
    sent = set(item_ids) - {*since.values_list("item_id", flat=True), *gold.values_list("item_id", flat=True)}
    answers = Annotation.objects.filter(item_id__in=sent, current=True)
    answers.exclude(id__gt=work.last_annotation).update(current=False)
    Example.objects.filter(item_id__in=sent).delete()
    Lease.objects.filter(item_id__in=sent, item__needed=0).delete()
    Item.objects.filter(id__in=sent, priority__lt=1).update(priority=1)
    return dict.fromkeys(sent, UNDECIDED)


def _had_labels(item_ids: list[int]) -> dict[int, Outcome]:
    """What setting a person aside took away comes back, even if more annotations are asked for by now."""
    changes = LabelChange.objects.filter(item_id__in=item_ids, item__origin=Item.Origin.NONE).order_by("id")
    latest = dict(changes.values_list("item_id", "route"))
    counted = Outcome(None, Item.Origin.CONSENSUS, 0)
    return {item_id: counted for item_id, route in latest.items() if route == Route.ASIDE}
