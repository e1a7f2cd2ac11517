"""SIGKILL while someone labels, an import is half written, and so is a run."""

import pytest

from tests.faults.desk import Desk
from tests.faults.installation import Installation
from tests.server import eventually


@pytest.fixture
def site(tmp_path):
    with Installation(tmp_path) as running:
        running.add_project("forum")
        yield running


def half_done(site):
    """An import and a run at their gates, and the worker that holds them."""
    before = site.exported_ids("forum")
    site.hold("model")
    site.hold("import")
    run = site.start_run("forum")
    site.held("model", run)
    loading = site.start_import("forum")
    worker = site.held("import", loading)
    assert site.unpublished_posts() > 0
    assert site.exported_ids("forum") == before
    assert site.score("forum").status_code == 422
    return loading, run, worker


def assert_finished_once(site, loading, run):
    site.assert_imported_once("forum", loading)
    site.assert_trained_once("forum", run)
    left = {path.name.split("-")[0] for path in site.folder.glob(f"data/files/runs/*/{run['id']}/*")}
    assert left == {"2"}, "only the second attempt's files"


def test_killing_the_worker_loses_nothing(site, context):
    desk = Desk(site, context)
    loading, run, worker = half_done(site)
    desk.label("112")
    worker.kill()
    desk.label("221")
    desk.assert_all_stored_once()
    assert_finished_once(site, loading, run)


def test_killing_the_server_between_a_save_and_its_answer_loses_and_doubles_nothing(site, context):
    desk = Desk(site, context)
    loading, run, _worker = half_done(site)

    def save_and_die(route):
        if site.process.poll() is None:
            response = route.fetch()
            if not route.request.post_data_json["answers"]:
                return route.fulfill(response=response)
            site.process.kill()
            site.process.wait()
        route.abort()

    context.route("**/queue/", save_and_die)
    desk.label("1")
    desk.assert_waiting(1)
    assert len(desk.stored()) == len(desk.given)
    context.unroute("**/queue/")
    desk.label("221")
    desk.assert_waiting(4)

    # The worker has followed its server, and handed the jobs back.
    site.stop()
    eventually(lambda: site.rows("SELECT id FROM annotation_job WHERE state = 'running'") == [])
    site.start()
    desk.assert_all_stored_once()
    assert_finished_once(site, loading, run)
