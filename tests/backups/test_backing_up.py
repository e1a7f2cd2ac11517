import json
import threading
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from annotation.backups import backing_up
from annotation.backups.backing_up import back_up
from annotation.backups.restoring import check_backup
from annotation.importing import uploads
from annotation.importing.order import Order
from annotation.messages import Refusal
from annotation.models import Annotation, Role
from modeling.pruning.runs import delete_run
from tests.backups.installations import Installation, rows_of
from tests.modeling.runs import add_run

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(backing_up, "SETTLE_SECONDS", 0)
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "backup.zip"


def meanwhile(work):
    """A watcher that has another connection finish `work` once the backup has begun."""

    def run():
        work()
        connection.close()

    thread = threading.Thread(target=run)

    def watch(*progress):
        if thread.ident is None:
            thread.start()
            thread.join()

    return watch


def test_labelling_goes_on_and_the_backup_holds_one_moment(path, add_posts, member, turn):
    (first, second), annotator = add_posts(2), member(Role.ANNOTATOR)
    turn(annotator, {"item": first, "label": "harmful"})
    back_up(path, meanwhile(lambda: turn(annotator, {"item": second, "label": "harmful"})))
    assert Annotation.objects.count() == 2
    assert [row["item_id"] for row in rows_of(path, "annotation_annotation")] == [first]
    assert [row["waiting_count"] for row in rows_of(path, "annotation_project")] == [1]
    assert rows_of(path, "django_session") == []
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_run_that_is_deleted_meanwhile_leaves_no_row_without_its_file(path, project):
    gone, kept = add_run(project), add_run(project)
    back_up(path, meanwhile(lambda: delete_run(gone)))
    assert [row["number"] for row in rows_of(path, "modeling_run")] == [kept.number]
    manifest = check_backup(path)
    assert (manifest.files, manifest.missing) == ([kept.predictions_file.name], [])


def test_a_file_that_was_lost_does_not_stop_the_rest(path, project):
    name = add_run(project).predictions_file.name
    default_storage.delete(name)
    assert back_up(path, print).missing == [name]


def test_an_upload_that_an_import_waits_for_is_kept(path, project):
    awaited, _ = uploads.keep([ContentFile(b"text\na", "a.csv"), ContentFile(b"text\nb", "b.csv")])
    project.jobs.create(kind="import", parameters=Order([awaited]).to_json())
    assert back_up(path, print).files == [awaited.location]
    with ZipFile(path) as members:
        assert members.read(f"files/{awaited.location}") == b"text\na"
        assert json.loads(members.read("miwake-backup.json"))["format"] == 1


def test_no_file_is_replaced_even_if_it_comes_meanwhile(path):
    for _ in range(2):
        with pytest.raises(Refusal, match="already exists"):
            back_up(path, meanwhile(lambda: path.write_text("mine")))
        assert [each.read_text() for each in path.parent.iterdir()] == ["mine"]


def test_an_interrupted_backup_leaves_nothing(path, project):
    def interrupt(fraction, step):
        if fraction:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        back_up(path, interrupt)
    assert list(path.parent.iterdir()) == []


def test_a_wrong_data_folder_gives_no_empty_backup(path, tmp_path):
    assert "no data to back up" in Installation(tmp_path / "empty").refusal("backup", path)
    assert list(path.parent.iterdir()) == []


def test_a_dash_is_not_taken_for_a_name(tmp_path):
    assert "standard output" in Installation.stored(tmp_path).refusal("backup", "-")
