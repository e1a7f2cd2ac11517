"""Choosing the queue's order, and noticing when it is out of date. The work is in `reordering`.

The sweep compares what the order rests on with what was last asked for. So no route to a new model, label or
import can forget to reorder, and a command, which has no worker, leaves no job behind.
"""

import hashlib
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Max, QuerySet, Sum, TextField
from django.db.models.functions import MD5, Cast
from django.utils import timezone

from annotation.jobs import cancel_job, queue_job
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Gold, Job, Label, Lease, LockedSet, Project, User
from modeling.models import ModelSettings, Run, WordList
from modeling.models.moderation import Inlet
from modeling.models.ordering import Order, QueueOrder
from modeling.ordering.units import answered, head, held, in_queue_order, units_of

KIND = "ordering"
# Of the whole server, so that imports and runs find a free thread.
AT_ONCE = 2
# The head is dealt again when fewer units than this are left in it.
LOW = 300
# A forum's posts never stop coming, so they wait this long after the last job.
REST = timedelta(seconds=30)
# Someone may still be asking how a finished job ended.
KEPT = timedelta(hours=1)
_LOOKED_AT = 50


def order_of(project: Project) -> QueueOrder:
    return QueueOrder.objects.filter(project=project).defer("reserve").first() or QueueOrder(project=project)


def latest_job(project: Project) -> Job | None:
    return project.jobs.filter(kind=KIND).order_by("id").last()


def set_order(project: Project, order: str, label: Label | None = None, by: User | None = None) -> Job:
    """Also starts again a job that failed or was cancelled."""
    label = label and (label.merged_into or label)
    if label and not (label.trains and label.state == Label.State.ACTIVE):
        raise Refusal("No model answers “%(label)s”, so none can look for it.", label=label.name)
    with locked(project):
        QueueOrder.objects.update_or_create(project=project, defaults={"order": order, "label": label})
    wanted = _wanted(Project.objects.filter(id=project.id))[project.id]
    job = latest_job(project)
    if job and job.unfinished and not job.cancelling and job.parameters == wanted:
        return job
    return _start(project, wanted, by)


def start_due_orderings() -> None:
    """A chore of the sweep."""
    unfinished = Job.objects.filter(kind=KIND, state__in=Job.UNFINISHED)
    busy = set(unfinished.values_list("project", flat=True))
    asked = dict(QueueOrder.objects.values_list("project", "asked"))
    labelling = set(Lease.objects.values_list("annotator__project", flat=True).distinct())
    recent = Job.objects.filter(kind=KIND, finished__gt=timezone.now() - REST).values("project")
    resting = set(Inlet.objects.filter(project__in=recent).values_list("project", flat=True))
    for project_id, wanted in _wanted(Project.objects.filter(waiting_count__gt=0)).items():
        last, rests = asked.get(project_id) or {}, project_id in resting
        if project_id in busy:
            # New posts can wait for the job in hand. A new model or order cannot.
            due = any(wanted[key] != last.get(key) for key in ("scores", "order", "label"))
        else:
            changed = wanted != (last | {"through": wanted["through"]} if rests else last)
            due = len(busy) < AT_ONCE and (changed or (project_id in labelling and _stale(project_id, rests)))
        if due:
            _start(Project.objects.get(id=project_id), wanted)
            busy.add(project_id)


def runs_low(project: Project) -> bool:
    left = units_of(project, head(project).exclude(answered()).exclude(held())).distinct()
    return QueueOrder.objects.filter(project=project, more=True).exists() and len(left[:LOW]) < LOW


def _stale(project_id: int, resting: bool) -> bool:
    """The head is nearly used up, or items that were never scored have come back to the queue."""
    project = Project.objects.get(id=project_id)
    job = latest_job(project)
    if job and job.state != Job.State.DONE:
        return False
    harms = in_queue_order(project).values_list("harm", flat=True)[:_LOOKED_AT]
    return (not resting and None in harms) or runs_low(project)


def _start(project: Project, wanted: dict[str, Any], by: User | None = None) -> Job:
    for job in project.jobs.filter(kind=KIND, state__in=Job.UNFINISHED):
        cancel_job(job)
    with locked(project):
        project.jobs.filter(kind=KIND, finished__lt=timezone.now() - KEPT).delete()
        QueueOrder.objects.update_or_create(project=project, defaults={"asked": wanted})
        return queue_job(project, KIND, wanted, by)


def _wanted(projects: QuerySet[Project]) -> dict[int, dict[str, Any]]:
    """For each project, the parameters of a job that would bring it up to date. A few queries in all."""
    own, words = {"project__in": projects}, MD5(Cast("words", TextField()))
    grounds: tuple[QuerySet[Any, Any], ...] = (
        ModelSettings.objects.filter(**own, active_run__isnull=False).values_list(
            "project", "active_run", "active_run__saved_thresholds"
        ),
        Label.objects.filter(**own)
        .exclude(state=Label.State.ACTIVE, harmful=False)
        .exclude(state=Label.State.PENDING)
        .values_list("project", "id", "state", "harmful", "merged_into"),
        LockedSet.objects.filter(**own, locked__isnull=False, unlocked=None).values_list("project", "id"),
        WordList.objects.filter(
            label__project__in=projects, label__harmful=True, label__project__model_settings__active_run=None
        ).values_list("label__project", "label", words),
    )
    facts = defaultdict(list)
    for number, rows in enumerate(grounds):
        for project_id, *fact in rows.order_by("pk"):
            facts[project_id].append((number, fact))
    runs = Run.objects.filter(**own, listed=True).order_by().values_list("project").annotate(Max("number"))
    newest = dict(runs)
    gold = dict(Gold.objects.filter(**own).values_list("project").annotate(Sum("item_id")))
    columns = ("id", "visible_through", "queue_order__order", "queue_order__label")
    return {
        project_id: {
            "scores": hashlib.sha256(repr(facts[project_id]).encode()).hexdigest(),
            "order": order or Order.UNCERTAIN.value,
            "label": label,
            "through": through,
            "newest_run": newest.get(project_id),
            "gold": int(gold.get(project_id, 0)),
        }
        for project_id, through, order, label in projects.values_list(*columns)
    }
