"""PostgreSQL and Redis crash and come back under a running installation."""

import os

import pytest
from playwright.sync_api import expect

from tests.faults.desk import Desk
from tests.faults.installation import JAPANESE, Installation, posts
from tests.faults.services import private_postgres, private_redis
from tests.server import eventually

pytestmark = pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="runs in the pass on PostgreSQL")
UNREACHABLE = "The database cannot be reached."


@pytest.fixture
def postgres():
    with private_postgres() as service:
        yield service


@pytest.fixture
def broker(tmp_path):
    with private_redis(tmp_path) as service:
        yield service


@pytest.fixture
def site(tmp_path, postgres, broker):
    with Installation(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=broker.url) as running:
        running.add_project("forum")
        yield running


def test_a_restart_of_postgresql_is_named_and_outlasted(site, postgres, context):
    desk = Desk(site, context)
    site.hold("run")
    site.hold("import")
    run, loading = site.start_run("forum"), site.start_import("forum")
    site.held("run", run)
    site.held("import", loading)
    watching = context.new_page()
    watching.goto(f"{site.url}/p/forum/dashboard/")
    expect(watching.locator(f"#job-{run['id']}")).to_be_visible()

    postgres.crash()
    site.release("import")
    desk.label("121")
    desk.assert_waiting(3, UNREACHABLE)
    expect(watching.locator("#trouble")).to_contain_text(UNREACHABLE)
    site.assert_unavailable(
        "database-unreachable", UNREACHABLE, "データベースに接続できません。", site.get, "/"
    )
    for answer in (site.get("/api/projects/"), site.score("forum"), site.upload("forum", posts(20_000))):
        assert (answer.status_code, answer.json()["detail"][: len(UNREACHABLE)]) == (503, UNREACHABLE)
    assert "データベース" in site.get("/api/projects/", headers=JAPANESE).json()["detail"]

    postgres.start()
    desk.assert_all_stored_once()
    expect(watching.locator("#trouble")).to_be_hidden()
    watching.close()
    site.assert_imported_once("forum", loading)
    site.release("run")
    site.assert_trained_once("forum", run)
    assert site.marks("ended", "run", attempt=2) == [], "training went on where it was"
    eventually(lambda: site.get("/healthz").json() == {"status": "ok", "worker": True})


def test_jobs_and_labelling_go_on_without_redis_and_the_worker_finds_it_again(site, broker, context):
    desk = Desk(site, context)
    site.hold("import")
    loading = site.start_import("forum")
    worker = site.held("import", loading)

    broker.crash()
    site.release("import")
    desk.label("121")
    desk.assert_all_stored_once()
    site.assert_imported_once("forum", loading)
    assert site.outcome(site.start_import("forum", posts(3, "meanwhile")))["state"] == "done"

    broker.start()
    later = site.start_import("forum", posts(3, "later"))
    assert site.outcome(later)["state"] == "done"
    assert eventually(lambda: site.marks("delivered", "task", job=later["id"])) == [worker.pid]
