import shutil

from tests.backups.installations import rows_of
from tests.faults.installation import Installation, posts
from tests.server import PASSWORD, USERNAME


def test_an_import_and_a_run_that_were_half_done_in_the_backup_are_done_once(tmp_path):
    with Installation(tmp_path) as site:
        site.add_project("trained")
        site.add_project("growing", posts(3))
        site.hold("model")
        site.hold("import")
        run, imported = site.start_run("trained"), site.start_import("growing")
        site.held("model", run)
        site.held("import", imported)
        site.command("backup", "busy.zip")
        states = {job["id"]: job["state"] for job in rows_of(tmp_path / "busy.zip", "annotation_job")}
        assert (states[run["id"]], states[imported["id"]]) == ("running", "running")

        site.stop()
        shutil.rmtree(tmp_path / "data")
        site.command("restore", "busy.zip", "--replace")
        site.start()
        assert site.post("/sign-in/", data={"username": USERNAME, "password": PASSWORD}).ok
        site.owner.headers["X-CSRFToken"] = site.owner.cookies["miwake_csrf"]
        site.assert_imported_once("growing", imported)
        site.assert_trained_once("trained", run)
