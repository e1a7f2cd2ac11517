import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import OperationalError, connection
from django.utils import timezone

from annotation import jobs
from annotation.messages import Message, Refusal
from annotation.models import Job, Role
from annotation.projects import create_project
from annotation.sweep import sweep

events = []


def work(job, progress):
    events.append("run")
    match job.parameters.get("then"):
        case "refuse":
            raise Refusal("Nothing matches.")
        case "cancel":
            jobs.cancel_job(Job.objects.get(id=job.id))
            progress(0.5, Message("Progress"))
        case "wait in vain":
            path = settings.DATA_DIR / "held.sqlite3"
            with (
                closing(sqlite3.connect(path)) as holder,
                closing(sqlite3.connect(path, timeout=0)) as waiter,
            ):
                holder.execute("BEGIN IMMEDIATE")
                try:
                    waiter.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    raise OperationalError from error
    return {"answer": 42}


def chore():
    events.append("chore")


def clean_up(job):
    events.append("clean up")


@pytest.fixture(autouse=True)
def kind(monkeypatch):
    events.clear()
    monkeypatch.setitem(jobs.KINDS, "trial", jobs.JobKind(f"{__name__}.work", f"{__name__}.clean_up"))


def worked_on(job):
    jobs.work_on(job.id)
    job.refresh_from_db()
    return job


def stall(job):
    for _ in range(jobs.MAX_MISSED_BEATS + 1):
        jobs.recover_stalled_jobs()
    job.refresh_from_db()


def test_a_task_delivered_twice_runs_once(project):
    job = worked_on(worked_on(jobs.queue_job(project, "trial", {})))
    assert (job.state, job.result, events) == ("done", {"answer": 42}, ["run"])


def test_a_job_waits_while_another_of_its_kind_runs(project):
    Job.objects.create(project=project, kind="trial", state="running")
    job = worked_on(jobs.queue_job(project, "trial", {}))
    assert (job.state, events) == ("queued", [])
    jobs.cancel_job(job)
    assert (job.state, events) == ("cancelled", [])


@pytest.mark.parametrize(("then", "state"), [("refuse", "failed"), ("cancel", "cancelled")])
def test_a_job_that_ends_early_is_cleaned_up(project, then, state):
    assert worked_on(jobs.queue_job(project, "trial", {"then": then})).state == state
    assert events == ["run", "clean up"]


def test_a_job_whose_heart_stops_is_requeued_and_its_old_attempt_can_write_nothing(project):
    job = Job.objects.create(project=project, kind="trial", state="running", attempts=1)
    old_attempt = jobs.Progress(job, None)
    stall(job)
    assert worked_on(job).state == "done"
    with pytest.raises(jobs.Stopped):
        old_attempt.check()


def test_a_job_that_keeps_killing_its_worker_fails_visibly(project):
    job = Job.objects.create(project=project, kind="trial", state="running", attempts=jobs.MAX_ATTEMPTS)
    stall(job)
    assert (job.state, events) == ("failed", ["clean up"])
    assert "stopped before it finished" in job.message["template"]


def test_time_left_follows_the_pace_so_far():
    started = timezone.now() - timedelta(seconds=110)
    assert Job(state="running", started=started, progress=0.25).minutes_left == 6
    assert Job(state="running", started=timezone.now(), progress=0.25).minutes_left is None


def test_a_waiting_page_says_when_no_worker_is_alive(project, member):
    client, job = member(Role.RESEARCHER), jobs.queue_job(project, "trial", {})
    assert "No worker is running" in client.get(f"/p/forum/jobs/{job.id}/").text
    sweep()
    assert "No worker is running" not in client.get(f"/p/forum/jobs/{job.id}/").text


def test_only_the_oldest_job_of_a_project_and_kind_is_next(project):
    other = create_project("other", "harmful")
    first, _second, elsewhere, _blocked = (
        each.jobs.create(kind=kind)
        for each, kind in [(project, "trial"), (project, "trial"), (other, "trial"), (other, "import")]
    )
    other.jobs.create(kind="import", state="running")
    assert jobs.next_in_turn() == [first, elsewhere]


def test_a_job_that_keeps_losing_the_database_fails_and_says_why(project):
    job = jobs.queue_job(project, "trial", {"then": "wait in vain"})
    states = []
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(OperationalError):
            jobs.work_on(job.id)
        job.refresh_from_db()
        states.append(job.state)
    assert states == ["queued", "queued", "failed"]
    assert job.message["template"].startswith("Another process is holding the database.")


def test_a_failing_chore_holds_up_no_other(db, monkeypatch):
    monkeypatch.setattr("annotation.sweep.CHORES", [f"{__name__}.work", f"{__name__}.chore"])
    monkeypatch.setattr(connection, "close", lambda: None)
    sweep()
    assert events == ["chore"]
