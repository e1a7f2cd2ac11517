"""Plain `miwake worker` processes, as a container runs them."""

import signal
import sqlite3
from contextlib import closing

import psutil
import pytest
from celery import Celery

from annotation.jobs import TASK_NAME
from annotation.working import TRAININGS
from tests.faults.installation import Installation, posts
from tests.server import eventually


@pytest.fixture
def site(tmp_path):
    with Installation(tmp_path, own_worker=False) as running:
        running.add_worker()
        yield running


def test_imports_never_wait_behind_training_and_stopped_workers_hand_their_runs_back(site):
    slugs = [f"forum{number}" for number in range(2 * TRAININGS + 1)]
    for slug in slugs:
        site.add_project(slug)
    site.hold("run")
    runs = [site.start_run(slug) for slug in slugs]

    def imports_go_on_beside(trainings):
        eventually(lambda: len(site.marks("reached", "run")) == trainings)
        imports = [site.start_import(slug, posts(3, f"beside{trainings}-")) for slug in slugs]
        assert {site.outcome(job)["state"] for job in imports} == {"done"}
        assert [site.status(job)["state"] for job in runs].count("running") == trainings

    imports_go_on_beside(TRAININGS)
    site.add_worker()
    imports_go_on_beside(2 * TRAININGS)

    for worker, how in zip(site.workers, [signal.SIGTERM, signal.SIGINT], strict=True):
        worker.send_signal(how)
        assert worker.wait(120) == 0
    waiting = [site.status(job) for job in runs]
    assert {job["state"] for job in waiting} == {"queued"}
    assert [job["message"] for job in waiting].count("The worker stopped. Starting again.") == 2 * TRAININGS


def test_a_task_delivered_to_two_workers_is_done_once_and_a_stopped_worker_hands_it_on(site):
    site.add_project("forum")
    site.hold("import")
    site.hold("import", attempt=2)
    job = site.start_import("forum")
    first = site.held("import", job)
    second = site.add_worker()
    broker = site.environment.get("REDIS_URL") or f"sqla+sqlite:///{site.folder}/data/broker.sqlite3"
    with Celery(broker=broker, set_as_current=False) as sender:

        def delivered_to_both():
            sender.send_task(TASK_NAME, [job["id"]])
            return set(site.marks("delivered", "task", job=job["id"])) == {first.pid, second.pid}

        eventually(delivered_to_both)
    assert site.marks("reached", "import") == [first.pid]

    first.terminate()
    assert site.workers[0].wait(120) == 0
    assert site.held("import", job, attempt=2).pid == second.pid
    site.release("import", attempt=2)
    site.assert_imported_once("forum", job)
    if broker.startswith("sqla"):
        with closing(sqlite3.connect(site.folder / "data/broker.sqlite3", timeout=60)) as messages:
            assert messages.execute("SELECT id FROM kombu_message WHERE NOT visible").fetchall() == []


def freeze(site, worker):
    """Between two of its writes: SQLite's one lock cannot be taken from a process that lives."""

    def frozen_without_the_lock():
        worker.suspend()
        eventually(lambda: worker.status() == psutil.STATUS_STOPPED)
        if site.environment.get("DATABASE_URL"):
            return True
        try:
            with closing(sqlite3.connect(site.sqlite_file, timeout=2)) as database:
                return database.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            worker.resume()

    eventually(frozen_without_the_lock)


def test_a_frozen_worker_that_wakes_after_a_take_over_spoils_nothing(site):
    site.add_project("forum")
    for gate, attempt in [("import", 1), ("import", 2), ("model", 1)]:
        site.hold(gate, attempt)
    run, loading = site.start_run("forum"), site.start_import("forum")
    site.held("model", run)
    sleeper = site.held("import", loading)
    freeze(site, sleeper)
    site.add_worker()
    site.held("import", loading, attempt=2)
    assert site.outcome(run)["state"] == "done"

    # It wakes when its run has been published by the other, and its import is half done by the other.
    site.release("import")
    site.release("model")
    sleeper.resume()
    for kind, job in [("run", run), ("import", loading)]:
        assert eventually(lambda kind=kind, job=job: site.marks("ended", kind, 1, job["id"])) == [sleeper.pid]
    assert site.status(loading)["state"] == "running"
    site.release("import", attempt=2)
    site.assert_imported_once("forum", loading)
    site.assert_trained_once("forum", run)
