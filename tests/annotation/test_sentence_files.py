import json

import pytest

from annotation import exporting
from annotation.exporting import export
from annotation.importing import File, Order, import_now, planning, preview
from annotation.importing.storing import Store
from annotation.models import Item, Project
from annotation.projects import create_project

ART = "　 ∧＿∧\n　（　´∀｀）\n　（　　　　）"
ROWS = [
    {"id": "a", "text": "𠮷野家だ。行く？\r\n=うん", "板": "なんJ"},
    {"id": "b", "text": ART},
    {"id": "c", "text": "さすが。一流だ。", "label": "皮肉", "種類": "誇張"},
    {"id": "d", "text": "趣味か？そうか。", "annotator": "x"},
    {"id": "d", "text": "趣味か？そうか。", "annotator": "y", "label": "sarcasm", "種類": "question"},
]


@pytest.fixture
def project(db):
    return create_project("forum", "sarcasm-slander")


@pytest.fixture(params=[2, 2000])
def load(project, tmp_path, monkeypatch, request):
    monkeypatch.setattr(planning, "BATCH_ROWS", request.param)
    monkeypatch.setattr("annotation.formats.shelf.HELD", request.param)
    monkeypatch.setattr(exporting, "BATCH", request.param)

    def run(content, into=project, name="in.json", **choices):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        order = Order([File.at(tmp_path / name)], **choices)
        foretold = preview(into, order).summary
        assert import_now(into, order) == foretold
        return foretold

    return run


def rows(project, *arguments):
    return [json.loads(line) for line in b"".join(export(project, "jsonl", *arguments).chunks).splitlines()]


def brief(project):
    return [(row["text"], row["start"], row["end"], row["label"], row["kind"]) for row in rows(project)]


def test_unlabelled_rows_are_cut_and_labelled_ones_stay_whole(project, load):
    summary = load(ROWS)
    assert (summary.new, summary.sentences, summary.without_sentences, project.item_count) == (4, 5, 1, 5)
    assert brief(project) == [
        ("𠮷野家だ。", 0, 5, None, None),
        ("行く？", 5, 8, None, None),
        ("=うん", 10, 13, None, None),
        (ART, None, None, None, None),
        ("さすが。一流だ。", 0, 8, "sarcasm", "exaggeration"),
        ("趣味か？そうか。", 0, 8, "sarcasm", "question"),
    ]
    assert set(Item.objects.values_list("kind", flat=True)) == {"sentence"}
    again = load(ROWS)
    assert (again.known, again.changes_something, again.findings) == (4, False, [])


def test_a_post_of_art_alone_is_known_the_next_time(load):
    assert (load(ROWS[1:2]).new, load(ROWS[1:2]).known) == (1, 1)


@pytest.mark.parametrize("content", ["labels", "annotations"])
@pytest.mark.parametrize("format_", ["jsonl", "csv", "xlsx"])
def test_exports_import_back_with_their_hand_made_cuts(project, load, format_, content):
    load(ROWS)
    first = Item.objects.earliest("id")
    Item.objects.filter(id=first.id).update(end=3)
    later = Item.objects.create(project=project, post=first.post, kind="sentence", start=3, end=5, needed=1)
    Project.objects.update(visible_through=later.id)
    project.refresh_from_db()
    before = rows(project, content)
    assert [row["text"] for row in before[:3]] == ["𠮷野家", "だ。", "行く？"]
    file = b"".join(export(project, format_, content).chunks)
    same = load(file, name=f"out.{format_}")
    assert (same.known, same.changes_something, same.findings) == (4, False, [])
    other = create_project("other", "sarcasm-slander")
    load(file, other, f"out.{format_}")
    assert rows(other, content) == rows(project, content) == before
    assert not load(ROWS[:3], other).changes_something


def test_a_label_for_a_whole_post_is_not_spread_over_its_sentences(project, load):
    posts = [{"id": 1, "text": "あ。い。"}, {"id": 2, "text": ">>1\nう。"}]
    load(posts)
    summary = load([{**post, "label": "slander"} for post in posts])
    assert (summary.unapplied, [row["label"] for row in rows(project)]) == (1, [None, None, "slander"])


def test_rows_that_do_not_fit_their_post_are_reported(project, load):
    load([{"id": 1, "text": "ああ。いい。"}])
    row = {"id": 1, "post": "ああ。いい。", "label": "none"}
    spans = [("ああ", 0, 2), ("いい。", 2, 5), ("いい。", 3, 9), ("いい。", 3, 6)]
    summary = load([{**row, "text": text, "start": start, "end": end} for text, start, end in spans])
    assert [found.kind for found in summary.findings] == ["unapplied", "bad", "bad"]
    assert [row["label"] for row in rows(project)] == [None, "none"]


def test_a_kind_is_added_freely_and_replaced_only_on_request(project, load):
    row = {"id": 1, "text": "あ", "label": "sarcasm"}
    assert load([{**row, "kind": "謎"}]).unapplied == 1
    assert rows(project)[0]["kind_2"] == "謎"
    assert not load(rows(project)).changes_something
    assert load([{**row, "kind": "疑問"}]).labels == 1
    assert (load([{**row, "kind": "simile"}]).differing, rows(project)[0]["kind"]) == (1, "question")
    load([{**row, "kind": "simile"}], replace_labels=True)
    assert rows(project)[0]["kind"] == "simile"


def test_a_failed_import_leaves_no_sentence_in_a_known_post(project, load, monkeypatch):
    row = {"id": 1, "post": "あ。い。"}
    load([{**row, "text": "あ。", "start": 0, "end": 2}])
    monkeypatch.setattr(Store, "publish", lambda self: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load([{**row, "text": "い。", "start": 2, "end": 4}])
    assert Item.objects.count() == 1


def test_in_other_tasks_the_columns_are_ordinary(load):
    other = create_project("other", "harmful")
    row = {"id": "1", "text": "あ", "label": None, "kind": "x", "start": 0, "end": 1, "post": "あい"}
    load([row], other)
    assert rows(other) == [row]
