import pytest

from annotation.jobs import work_on
from annotation.models import Job, Role
from modeling.ordering.starting import start_due_orderings


@pytest.fixture
def work(db):
    """One round of a worker: the sweep's chore, then every job that waits. Returns those jobs."""

    def round():
        start_due_orderings()
        ids = list(Job.objects.filter(state="queued").order_by("id").values_list("id", flat=True))
        for job_id in ids:
            work_on(job_id)
        return list(Job.objects.filter(id__in=ids).order_by("id"))

    return round


@pytest.fixture
def label_next(member, turn):
    """Labels that many items from the queue, each by `decide(item id)`, and returns their ids."""
    client = member(Role.ANNOTATOR)

    def label(count, decide=lambda item: "harmless"):
        done, held = [], turn(client)["held"]
        while held and len(done) < count:
            now = held[: count - len(done)]
            answers = [{"item": item, "label": decide(item)} for item in now]
            done, held = done + now, turn(client, *answers, holding=held[len(now) :])["held"]
        return done

    return label
