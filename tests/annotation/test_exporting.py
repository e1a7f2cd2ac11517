import json

import pytest

from annotation import exporting
from annotation.deciding.consensus import rule
from annotation.exporting import export
from annotation.formats.table import Options
from annotation.importing import File, Order, import_file, import_now
from annotation.models import Item
from annotation.projects import create_project

ROWS = [
    {"id": "007", "text": "=1+1\r\n'草'", "label": "有害", "thread": "-t", "number": 1, "板": "@なんJ"},
    {"id": "b", "text": " 投票 ", "label": "有害", "annotator": "x", "flagged": True, "note": "+要確認"},
    {"id": "b", "text": " 投票 ", "annotator": "y", "skipped": True},
    {"id": "c", "text": "裁定", "label": "有害", "annotator": "x", "author": "wK9tD0N30", "split": "test"},
    {"id": "d", "text": "まだ"},
]


@pytest.fixture
def filled(project, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "BATCH", 3)
    (tmp_path / "in.json").write_text(json.dumps(ROWS), encoding="utf-8")
    import_file(project, tmp_path / "in.json")
    rule(project, Item.objects.get(post__external_id="c"), project.labels.get(key="harmless"), None)
    return project


def rows(project, *arguments):
    return [json.loads(line) for line in b"".join(export(project, "jsonl", *arguments).chunks).splitlines()]


def test_final_labels_make_one_row_an_item(filled):
    found = rows(filled)
    assert found[0] == {**ROWS[0], "label": "harmful", "author": None, "split": None}
    assert [row["label"] for row in found] == ["harmful", "harmful", "harmless", None]
    assert [row["id"] for row in rows(filled, "labels", True)] == ["007", "b", "c"]


def test_annotations_make_a_row_each_beside_labels_set_outright(filled):
    names = ("id", "annotator", "label", "skipped", "note")
    assert [tuple(map(row.get, names)) for row in rows(filled, "annotations")] == [
        ("007", None, "harmful", None, None),
        ("b", "x", "harmful", False, "+要確認"),
        ("b", "y", None, True, None),
        ("c", None, "harmless", None, None),
        ("c", "x", "harmful", False, None),
        ("d", None, None, None, None),
    ]


@pytest.mark.parametrize("format_", ["jsonl", "csv", "xlsx"])
@pytest.mark.parametrize("content", ["labels", "annotations"])
def test_an_export_imports_back_unchanged(filled, tmp_path, format_, content):
    file = export(filled, format_, content)
    path = tmp_path / file.name
    path.write_bytes(b"".join(file.chunks))
    again = import_file(filled, path)
    assert (again.known, again.changes_something, again.findings) == (4, False, [])
    copy = create_project("copy", "harmful")
    import_file(copy, path)
    assert rows(copy, content) == rows(filled, content)


def test_an_imported_column_never_hides_one_of_the_exports_own(project, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": 1, "text": "あ", "label": [1, 2.5]}', encoding="utf-8")
    import_now(project, Order([File.at(tmp_path / "in.jsonl", Options(columns={"label": ""}))]))
    assert rows(project) == [{"id": "1", "text": "あ", "label": None, "label_2": [1, 2.5]}]
