import json

import pytest

from annotation.deleting import delete_project
from annotation.exporting import export
from annotation.importing import import_file, planning
from annotation.importing.removal import loss_of, remove_source
from annotation.labels import named_label
from annotation.models import Item, Post, Reference
from annotation.pairs import Draw, draw_pairs
from annotation.projects import create_project

PAIRS = [
    {"id": "1", "text": "=問い\r\n一", "references": ["甲", '乙"\n'], "label": "別人", "answer": "same"},
    {"id": "2", "text": "問い二", "references": ["甲", "問い三"], "label": "same", "annotator": "x"},
    {
        "id": "3",
        "text": "問い三",
        "references": ["[悲報]丙"],
        "author": "a",
        "reference_author": "A",
        "split": "test",
    },
]
POOL = [
    {"id": f"{author}{n}", "text": f"{author}の投稿{n}", "author": author, "thread": "t", "annotator": "係"}
    for author in ("あ", "い", "う", "???")
    for n in range(5)
]


@pytest.fixture
def project(db):
    return create_project("pairs", "author-pair")


@pytest.fixture
def load(project, tmp_path):
    def load(rows, name="rows.jsonl", into=project):
        if isinstance(rows, list):
            rows = "".join(json.dumps(row) + "\n" for row in rows)
        (tmp_path / name).write_bytes(rows.encode() if isinstance(rows, str) else rows)
        return import_file(into, tmp_path / name)

    return load


def pairs(project):
    return [
        (item.text, [reference.post.text for reference in item.references.all()], item.same_author)
        for item in Item.objects.of(project).order_by("id")
    ]


def exported(project, *arguments):
    return b"".join(export(project, *arguments).chunks)


def test_posts_make_a_pool_without_items(project, load):
    first, again = load(POOL), load(POOL)
    assert (first.new, first.nameless, project.item_count) == (20, 5, 0)
    assert (again.known, again.changes_something) == (20, False)
    assert set(project.posts.values_list("author", flat=True)) == {"あ", "い", "う", ""}


@pytest.mark.parametrize("batch", [1, 100])
def test_pairs_store_each_text_once_and_keep_answers_apart_from_labels(project, load, monkeypatch, batch):
    monkeypatch.setattr(planning, "BATCH_ROWS", batch)
    monkeypatch.setattr("annotation.formats.shelf.HELD", batch)
    assert load(PAIRS).pairs == 3
    assert pairs(project) == [
        (row["text"], row["references"], same) for row, same in zip(PAIRS, [True, None, False], strict=True)
    ]
    labels = Item.objects.order_by("id").values_list("label__key", flat=True)
    assert list(labels) == ["different", "same", None]
    assert Post.objects.count() == 6
    assert len(exported(project).splitlines()) == 3
    assert not load(PAIRS).changes_something


@pytest.mark.parametrize(
    ("table", "references", "same"),
    [
        ("対象,参照1,参照2,参照3,正解\n問い,甲,乙,,別人\n", ["甲", "乙"], False),
        ("reference,reference2,questioned\n甲,乙,問い\n", ["甲", "乙"], None),
        ("text1,text2,same\n問い,甲,1\n", ["甲"], True),
        ("text_a,text_b,author_a,author_b\n問い,甲,x,x\n", ["甲"], True),
        ("text,reference,author,reference_author\n問い,[悲報]甲,???,???\n", ["[悲報]甲"], None),
        ('text,references\n問い,"[""甲"", ""乙""]"\n', ["甲", "乙"], None),
    ],
)
def test_tables_name_their_columns_in_many_ways(project, load, table, references, same):
    load(table, "pairs.csv")
    assert pairs(project) == [("問い", references, same)]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"references": [], "label": "same"}, "no reference post"),
        ({"references": ["甲", 1]}, "list of texts"),
        ({"references": "['甲']"}, "list of texts"),
        ({"references": '["\\u0000"]'}, "NUL"),
        ({"references": ["甲"] * 201}, "at most 200"),
        ({"references": ["甲"], "answer": "たぶん"}, "same or different"),
    ],
)
def test_a_bad_pair_costs_only_its_row(load, cells, cause):
    summary = load([PAIRS[0], {"text": "問い", **cells}])
    assert (summary.pairs, summary.bad) == (1, 1)
    assert cause in str(summary.findings[0].message)


def test_a_later_file_gives_a_missing_answer_but_changes_none(project, load):
    load(PAIRS)
    summary = load([row | {"answer": "different"} for row in PAIRS])
    assert (summary.filled, summary.unapplied) == (1, 1)
    assert [same for _, _, same in pairs(project)] == [True, False, False]


@pytest.mark.parametrize("content", ["labels", "annotations"])
@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_exports_import_back_unchanged(project, load, format, content):
    load(POOL)
    load(PAIRS)
    draw_pairs(project, Draw(count=12, references=2, min_length=1))
    file, copy = exported(project, format, content), create_project("copy", "author-pair")
    assert load(file, f"out.{format}", copy).noted == 0
    assert (pairs(copy), copy.posts.count()) == (pairs(project), 26)
    rows, copied = (
        list(map(json.loads, exported(one, "jsonl", content).splitlines())) for one in (project, copy)
    )
    assert copied == rows
    again = load(file, f"out.{format}")
    assert (again.changes_something, again.noted) == (False, 0)


def test_removing_a_file_leaves_the_references_that_a_later_one_shares(project, load):
    load(PAIRS)
    load([{"text": "別の問い", "references": ["甲", "丁"]}])
    first = project.sources.earliest("id")
    assert (loss_of(first).posts, loss_of(first).pairs) == (5, 3)
    remove_source(project, first)
    assert (pairs(project), project.posts.count()) == ([("別の問い", ["甲", "丁"], None)], 3)


def test_a_drawn_pair_goes_with_any_of_its_posts(project, load):
    load(POOL[:5])
    load(POOL[5:10])
    draw_pairs(project, Draw(count=20, references=2, min_length=1))
    kept = [pair for pair in pairs(project) if "あ" not in str(pair)]
    first = project.sources.earliest("id")
    assert loss_of(first).pairs == 20 - len(kept)
    remove_source(project, first)
    assert kept and pairs(project) == kept
    delete_project(project)
    assert not Reference.objects.exists()


def test_authors_are_labels_in_every_import(load):
    project = create_project("who", "attribution")
    load([{"text": f"投稿{n}", "author": f"id{n}"} for n in range(400)], into=project)
    rows = [
        {"author": "ID1"},
        {"author": "id1", "label": "有害"},
        {"label": "漱石"},
        {"author": "風吹けば名無し"},
        {},
    ]
    summary = load([{"text": f"続き{n}", **row} for n, row in enumerate(rows)], into=project)
    assert summary.added_labels == ["ID1", "漱石"]
    labels = Item.objects.of(project).order_by("id").values_list("label__key", flat=True)
    assert list(labels[400:]) == ["ID1", "id1", "漱石", None, None]
    assert [named_label(project.labels.all(), name).key for name in ("id1", "ID1")] == ["id1", "ID1"]
    assert not load(exported(project), into=project).changes_something
