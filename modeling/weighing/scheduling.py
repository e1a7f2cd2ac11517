"""When the annotators are weighed again."""

from datetime import timedelta

from django.db.models import Max, Sum
from django.utils import timezone

from annotation.deciding.overlap import REFIT
from annotation.jobs import queue_job
from annotation.models import Annotation, Job, Label, Project

PAUSE = timedelta(minutes=1)
# A slow fit waits this many times as long as it took.
RESTS = 10


def state_of_votes(project: Project) -> list[int]:
    """Cheap to read, and different once votes have come, gone, been set aside or been merged."""
    latest = Annotation.objects.values_list("id", flat=True).order_by("-given")
    people = project.annotators.values_list("id", flat=True)
    return [
        sum(latest.filter(annotator_id=person).first() or 0 for person in people),
        project.annotators.filter(set_aside=True).aggregate(ids=Sum("id"))["ids"] or 0,
        project.labels.filter(state=Label.State.MERGED).count(),
        project.jobs.filter(kind="import", state=Job.State.DONE).aggregate(last=Max("id"))["last"] or 0,
        project.item_count,
        project.waiting_count,
    ]


def start_due_refits() -> None:
    now = timezone.now()
    for project in Project.objects.filter(consensus=Project.Consensus.DAWID_SKENE):
        last = project.jobs.filter(kind=REFIT).order_by("id").last()
        if last and last.finished is None:
            continue
        if last and last.finished:
            rest = max(PAUSE, RESTS * (last.finished - (last.started or last.finished)))
            # One that failed is tried again far less often.
            if now < last.finished + rest * (1 if last.state == Job.State.DONE else 60):
                continue
            if last.result == state_of_votes(project):
                continue
        project.jobs.filter(kind=REFIT).delete()
        queue_job(project, REFIT, {})
