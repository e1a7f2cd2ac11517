import json
import subprocess

import pytest

from tests.backups.installations import (
    BACKUP,
    LATER,
    POSTGRESQL,
    ROOT,
    Installation,
    altered,
    manifest_of,
    members_of,
    rows_of,
)
from tests.server import eventually

NAMES = "SELECT name FROM annotation_project ORDER BY id"
STORED_NAMES = [("forum",), ("sentences",), ("pairs",), ("authors",)]


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path, PYTHONPATH=str(ROOT))


def with_rows(path, **tables):
    members = {
        f"tables/{table}.jsonl": "".join(json.dumps(list(row.values())) + "\n" for row in rows)
        for table, rows in tables.items()
    }
    return altered(path, members)


def with_changes(path, **changes):
    """The stored backup, with other values in the first row of some tables."""
    tables = {table: rows_of(BACKUP, table) for table in changes}
    for table, values in changes.items():
        tables[table][0].update(values)
    return with_rows(path, **tables)


def test_data_is_replaced_only_when_asked_and_only_by_a_whole_backup(installation, tmp_path):
    (tmp_path / "posts.txt").write_text("投稿", encoding="utf-8")
    installation.command("import", "posts.txt", "--project", "mine")
    (installation.data / "files/runs").mkdir(parents=True)
    (installation.data / "files/runs/model").write_text("mine")
    before = installation.files()

    assert "--replace" in installation.refusal("restore", BACKUP)
    # Its checksums are right, so this fails only once the files are copied and every row is loaded.
    broken = with_changes(tmp_path / "broken.zip", annotation_item={"post_id": 999_999})
    assert "post_id" in installation.refusal("restore", broken, "--replace")
    assert (installation.sql(NAMES), installation.files()) == ([("mine",)], before)
    assert list(installation.data.glob("*.partial*")) == []

    installation.command("restore", BACKUP, "--replace")
    assert installation.sql(NAMES) == STORED_NAMES
    members = members_of(BACKUP)
    files = {name: content for name, content in members.items() if name.startswith("files/")}
    assert installation.files() == files | {"secret/key": members["secret-key"]}


def test_a_damaged_sqlite_file_can_be_replaced(tmp_path):
    installation = Installation.stored(tmp_path)
    model = installation.data / "files" / manifest_of(BACKUP)["files"][0]
    before = installation.files()
    for path in (installation.data / "miwake.sqlite3", model):
        path.write_bytes(b"damaged" * 1000)
    installation.command("restore", BACKUP, "--replace")
    assert (installation.sql(NAMES), installation.files()) == (STORED_NAMES, before)


def test_another_secret_key_in_the_environment_is_refused(installation):
    assert "MIWAKE_SECRET_KEY" in installation.refusal("restore", BACKUP, MIWAKE_SECRET_KEY="another")


def test_jobs_go_on_and_nothing_is_restored_under_a_running_server(installation, tmp_path):
    jobs = rows_of(BACKUP, "annotation_job")
    imported = jobs[0]
    ordered = next(job for job in jobs if job["kind"] == "run")
    imported.update(state="running", finished=None)
    ordered.update(kind="word-lists", parameters="{}", state="running", foreground=False, finished=None)
    installation.command("restore", with_rows(tmp_path / "busy.zip", annotation_job=jobs))
    with installation:
        states = (
            f"SELECT state FROM annotation_job WHERE id IN ({imported['id']}, {ordered['id']}) ORDER BY id"
        )
        eventually(lambda: installation.sql(states) == [("failed",), ("done",)])
        # On PostgreSQL, as from another host.
        elsewhere = {"MIWAKE_DATA_DIR": str(tmp_path / "elsewhere")} if POSTGRESQL else {}
        assert "in use" in installation.refusal("restore", BACKUP, "--replace", **elsewhere)


def test_no_id_that_a_browser_or_a_forum_may_hold_is_given_again(installation, tmp_path):
    (tmp_path / "posts.txt").write_text("新しい投稿", encoding="utf-8")
    last = manifest_of(BACKUP)["tables"]["annotation_item"]["last_id"]
    for new in (last + 10_000_001, last + 10_000_002):
        installation.command("restore", BACKUP, "--replace")
        installation.command("import", "posts.txt", "--project", "forum")
        assert installation.sql("SELECT max(id) FROM annotation_item") == [(new,)]


def test_odd_values_survive_and_a_later_version_migrates_them(installation, tmp_path):
    post = {"text": "a\0b\\N\t\r\n\\.\n🙂", "title": "\\N", "extra": r'{"a": "\u0000"}', "number": 2**63 - 1}
    odd = {
        "annotation_post": post,
        "annotation_label": {"name_en": "long" * 50, "position": 2**40},
        "annotation_item": {"priority": "-inf", "harm": 0.1 + 0.2},
        "annotation_ruling": {"created": "2020-02-29 23:59:59"},
    }
    done = installation.run("restore", with_changes(tmp_path / "odd.zip", **odd), LATER)
    assert done.returncode == 0, done.stderr
    installation.command("backup", "again.zip", LATER)
    if POSTGRESQL:
        assert "annotation_post.text with a character that PostgreSQL cannot hold" in done.stderr
        post.update(text=post["text"].replace("\0", "\ufffd"), extra='{"a": "\ufffd"}')
    for table, values in odd.items():
        first = min(rows_of(tmp_path / "again.zip", table), key=lambda row: row["id"])
        assert {name: first[name] for name in values} == values
    for table in ("modeling_webhook", "annotation_ban"):
        assert rows_of(tmp_path / "again.zip", table)[0].items() >= rows_of(BACKUP, table)[0].items()

    assert "newer Miwake" in installation.refusal("restore", "again.zip", "--check")
    other = Installation(tmp_path / "other", PYTHONPATH=str(ROOT))
    other.command("restore", tmp_path / "again.zip", LATER)
    assert b"\0\xff\\forum" in [bytes(content) for (content,) in other.sql("SELECT content FROM later_blob")]


def test_a_store_without_paths_is_filled_and_read(tmp_path):
    store = {"BACKEND": "tests.object_store.ObjectStore", "OPTIONS": {"bucket": str(tmp_path / "bucket")}}
    installation = Installation(tmp_path, MIWAKE_STORE=json.dumps(store), PYTHONPATH=str(ROOT))
    installation.command("restore", BACKUP, "--replace")
    installation.command("backup", "again.zip")
    again, stored = members_of(tmp_path / "again.zip"), members_of(BACKUP)
    assert all(again[name] == content for name, content in stored.items() if name.startswith("files/"))


def test_processes_that_start_together_migrate_one_at_a_time(installation, tmp_path):
    """On PostgreSQL each has a data folder of its own, as on several hosts."""
    folders = [tmp_path / (f"host{number}" if POSTGRESQL else "data") for number in range(2)]
    command = [*installation.program, "account"]
    started = [
        subprocess.Popen(command, env=installation.environment | {"MIWAKE_DATA_DIR": str(folder)})
        for folder in folders
    ]
    assert [process.wait() for process in started] == [0, 0]
    assert not (installation.data / "before-upgrade").exists()
