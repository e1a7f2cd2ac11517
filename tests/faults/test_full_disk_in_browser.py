"""The data folder and the temporary folder share a small file system, which is filled and then freed."""

import errno
import html
import os
import subprocess
from contextlib import contextmanager

import pytest

from tests.conftest import missing
from tests.faults.desk import Desk
from tests.faults.installation import JAPANESE, Installation, posts
from tests.server import eventually

pytestmark = pytest.mark.skipif(bool(os.environ.get("DATABASE_URL")), reason="runs in the pass on SQLite")
FULL, FULL_IN_JAPANESE = "The server's disk is full.", "サーバーのディスクがいっぱいです。"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    disk = folder / "data"
    disk.mkdir()
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", disk])
    if mounted.returncode:
        missing("mounting a small file system takes root on Linux")
    try:
        (disk / "tmp").mkdir()
        with Installation(folder, TMPDIR=str(disk / "tmp")) as running:
            yield running
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


@contextmanager
def full(site, but=0):
    """SQLite's log is emptied first, or writes would go on for a while in the room that it has."""
    ballast = site.folder / "data" / "ballast"
    eventually(lambda: site.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0)
    try:
        with ballast.open("wb", buffering=0) as file:
            with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
                while True:
                    file.write(bytes(2**20))
            file.truncate(file.tell() - but)
        yield
    finally:
        ballast.unlink()


def assert_says_full(site, job):
    assert site.outcome(job)["state"] == "failed"
    assert site.status(job)["message"].startswith(FULL)
    assert site.status(job, headers=JAPANESE)["message"].startswith(FULL_IN_JAPANESE)


def uploads(site):
    return list(site.folder.glob("data/files/imports/*"))


def test_labels_wait_in_the_browser_until_there_is_room(site, context):
    desk = Desk(site, context)
    with full(site):
        eventually(lambda: site.post("/api/projects/", json={"name": os.urandom(8).hex()}).status_code == 503)
        desk.label("121")
        desk.assert_waiting(3, FULL)
        site.assert_unavailable("disk-full", FULL, FULL_IN_JAPANESE, site.post, "/sign-out/")
        assert site.get("/p/desk/").status_code == 200, "reading goes on"
    desk.assert_all_stored_once()
    eventually(lambda: site.get("/healthz").json() == {"status": "ok", "worker": True})


# The first fails in Miwake's store, the second in Waitress's temporary file, and the third in Django's.
@pytest.mark.parametrize(("rows", "room"), [(8000, 2**17), (40_000, 2**20), (70_000, 5 * 2**20)])
def test_an_upload_that_does_not_fit_is_refused_and_leaves_nothing(site, rows, room):
    site.add_project(slug := f"upload{rows}", posts(1))
    eventually(lambda: not uploads(site))
    with full(site, but=room):
        refused = site.upload(slug, posts(rows))
        assert (refused.status_code, refused.json()["detail"][: len(FULL)]) == (503, FULL)
        assert uploads(site) == []
    assert site.outcome(site.start_import(slug, posts(3)))["state"] == "done"


def test_an_import_that_fills_the_disk_says_so_and_shows_nothing(site):
    site.add_project("forum", posts(1))
    site.hold("import")
    job = site.start_import("forum")
    site.held("import", job)
    with full(site):
        site.release("import")
        eventually(lambda: site.marks("failing", "import", job=job["id"]))
        assert site.exported_ids("forum") == ["p0"]
        watched = html.unescape(site.get(f"/p/forum/jobs/{job['id']}/").text)
        assert FULL in watched
    assert_says_full(site, job)
    assert (site.exported_ids("forum"), site.unpublished_posts(), uploads(site)) == (["p0"], 0, [])
    site.assert_imported_once("forum", site.start_import("forum"))


def test_a_model_that_does_not_fit_is_never_served(site):
    site.add_project("model")
    site.hold("model")
    job = site.start_run("model")
    site.held("model", job)
    with full(site):
        site.release("model")
        eventually(lambda: site.marks("failing", "run", job=job["id"]))
    assert_says_full(site, job)
    assert list(site.folder.glob(f"data/files/runs/*/{job['id']}/*")) == []
    assert site.score("model").status_code == 422
    site.assert_trained_once("model", site.start_run("model"))
