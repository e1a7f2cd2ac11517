import json

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile

from annotation.sample import POSTS
from config.store import FolderStore, store_named
from tests.object_store import ObjectStore
from tests.server import Server, eventually


def test_the_loop_runs_on_a_store_without_paths(tmp_path):
    bucket = str(tmp_path / "bucket")
    named = json.dumps({"BACKEND": "tests.object_store.ObjectStore", "OPTIONS": {"bucket": bucket}})
    with Server(tmp_path, MIWAKE_STORE=named) as server:
        session = server.session()
        project = f"{server.url}/api/projects/x"
        session.post(f"{server.url}/api/projects/", json={"name": "x"})
        server.finish(
            session,
            "x",
            session.post(f"{project}/imports/", files={"file": (POSTS.name, POSTS.read_bytes())}),
        )
        server.finish(session, "x", session.post(f"{project}/runs/", json={"method": "naive-bayes"}))

        run, pages = f"{project}/runs/1", f"{server.url}/p/x/runs/1"
        item = session.get(f"{run}/predictions/").json()["results"][0]["item"]
        assert eventually(
            lambda: (found := session.get(f"{run}/errors/{item}/similar/")).status_code == 200 and found
        ).json()
        for page in ("", "items/", "slices/", "suspects/", f"errors/{item}/similar/", "take/predictions.csv"):
            assert session.get(f"{pages}/{page}").status_code == 200, page
        assert session.post(f"{project}/score/", json={"text": "今日は晴れ"}).json()["run"] == 1
        assert session.get(f"{project}/models/1/").content.startswith(b"PK")
        server.finish(session, "x", session.post(f"{run}/again/"))
        assert json.loads(server.command("score", "--project", "x", input="今日は晴れ"))["label"]

    assert {name.partition(".")[2] for name in ObjectStore(bucket).names()} >= {
        "zip",
        "npz",
        "npy",
        "json.gz",
    }
    assert not (tmp_path / "data/files").exists()


def test_a_file_is_stored_whole_or_not_at_all(tmp_path):
    store = FolderStore(tmp_path)

    class Failing(ContentFile):
        def chunks(self, chunk_size=None):
            yield b"half"
            assert not store.exists("runs/model.zip")
            raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        store.save("runs/model.zip", Failing(b""))
    assert store.listdir("runs") == ([], [])
    assert store.save("runs/model.zip", ContentFile(b"whole")) == "runs/model.zip"
    assert [path.read_bytes() for path in (tmp_path / "runs").iterdir()] == [b"whole"]


@pytest.mark.parametrize("setting", ["s3://bucket", "{", '{"OPTIONS": {}}'])
def test_a_store_that_is_neither_a_folder_nor_a_storage_is_refused(setting):
    with pytest.raises(ImproperlyConfigured, match="MIWAKE_STORE"):
        store_named(setting)
