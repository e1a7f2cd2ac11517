"""What is refused before anything is touched."""

import shutil
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import JSONField
from hypothesis import given
from hypothesis import strategies as st

from annotation.backups import restoring, values
from annotation.backups.archive import open_archive
from annotation.backups.restoring import check_backup
from annotation.backups.tables import tables_of
from annotation.messages import Refusal
from tests.backups.installations import BACKUP, STORED, altered, manifest_of, members_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


def refused(path, words):
    with pytest.raises(Refusal, match=words):
        check_backup(path)


@pytest.mark.parametrize("content", [b"", b"id,text\n", (STORED[-1] / "model.miwake").read_bytes()], ids=len)
def test_another_kind_of_file_is_no_backup(path, content):
    path.write_bytes(content)
    refused(path, "not a Miwake backup")


@pytest.mark.parametrize("kept", [10, 50_000, -1])
def test_a_backup_that_was_cut_short_is_refused(path, kept):
    path.write_bytes(BACKUP.read_bytes()[:kept])
    refused(path, "damaged or incomplete")


@given(st.integers(-12_000, 200_000), st.integers(1, 255))
def test_a_changed_byte_is_refused_unless_it_changes_no_content(tmp_path_factory, at, bits):
    content, path = bytearray(BACKUP.read_bytes()), tmp_path_factory.getbasetemp() / "changed.zip"
    content[at % len(content)] ^= bits
    path.write_bytes(content)
    try:
        with open_archive(path) as archive:
            archive.verify()
    except Refusal:
        return
    assert members_of(path) == members_of(BACKUP)


def test_a_newer_format_or_an_unknown_migration_asks_for_an_upgrade(path):
    refused(altered(path, format=2, tables="laid out otherwise"), "newer Miwake")
    migrations = [*manifest_of(BACKUP)["migrations"], ["annotation", "9999_later"]]
    refused(altered(path, migrations=migrations), "newer Miwake")


@pytest.mark.parametrize("name", ["../out", "/out", "runs/../../out", "..\\out", "C:out", "runs/a\nb"])
def test_a_name_that_leaves_the_folder_is_refused(path, name):
    files = [*manifest_of(BACKUP)["files"], name]
    refused(altered(path, {f"files/{name}": b""}, files=files), "outside its own folder")


@pytest.mark.parametrize(
    "members",
    [
        {"secret-key": None},
        {"secret-key": b""},
        {"tables/annotation_post.jsonl": None},
        {"tables/annotation_post.jsonl": b""},
        {"files/unlisted": b""},
        {"miwake-backup.json": b"[]"},
        {"miwake-backup.json": b'{"format": 1}'},
    ],
)
def test_members_must_be_as_the_manifest_says(path, members):
    refused(altered(path, members), "damaged")


def test_the_unpacked_size_must_fit_the_disk(db, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1024))
    with open_archive(BACKUP) as archive, pytest.raises(Refusal, match=r"only 1\.0.KB is free"):
        restoring._require_room(archive)


def test_json_loses_only_the_escapes_that_postgresql_refuses():
    column = [r'"a\u0000"', r'"a\\u0000"', r'"\ud83d\ude42"', r'"\ud83d \ude42"', None]
    kept = [r'"a\ufffd"', r'"a\\u0000"', r'"\ud83d\ude42"', r'"\ufffd \ufffd"', None]
    assert values.storable(JSONField(), column) == kept


def test_an_archive_can_hold_every_table_and_every_kind_of_field(db):
    tables = tables_of(apps)
    assert set(connection.introspection.table_names()) == {*tables, "django_migrations"}
    fields = [field for model in tables.values() for field in model._meta.fields if not field.is_relation]
    plain = ("AutoField", "IntegerField", "BooleanField", "DateField")
    held = (*plain, *values.TEXTS, "DateTimeField", "FloatField", "UUIDField", "BinaryField")
    assert [field for field in fields if not field.get_internal_type().endswith(held)] == []
