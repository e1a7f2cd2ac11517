import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.reading import read
from annotation.formats.records import Record
from annotation.importing import File, Order, import_now
from annotation.messages import Refusal
from annotation.models import Annotation, Item

# The table in the samples' README.
FIRST = {"s1": "harmless", "s2": "harmful", "s3": "harmful", "s4": "harmless"}
SECOND = {"s1": "harmless", "s2": "harmful", "s3": "harmless"}
STUDIO = [".json", ".csv", ".tsv", "-min.json", "-all-tasks.json", "-all-tasks.csv", "-min-all-tasks.json"]
DOCCANO = [f"doccano-{format_}{end}" for format_ in ("csv", "json", "jsonl") for end in (".zip", "/*")]


@pytest.mark.parametrize("name", [f"label-studio{end}" for end in STUDIO] + DOCCANO)
def test_a_real_export_keeps_who_labelled_what(project, shared, name):
    order = Order([File.at(path) for path in sorted((shared / "samples/peer-exports").glob(name))])
    summary = import_now(project, order)
    one, two = ("2", "3") if "studio" in name else ("annotator1@example.com", "annotator2@example.com")
    given = {one: {}, two: {}}
    for each in Annotation.objects.all():
        said = "skipped" if each.skipped and not each.label else each.label.key
        given[each.annotator.name][each.item.post.extra["post_id"]] = said
    full = name in ("label-studio.json", "label-studio-all-tasks.json")
    assert given == {one: FIRST, two: SECOND | ({"s5": "skipped"} if full else {})}
    final = {item.post.extra["post_id"]: item.label.key for item in Item.objects.exclude(label=None)}
    assert final == {"s1": "harmless", "s2": "harmful", "s4": "harmless"}
    assert (summary.noted, summary.new) == (0, 6 if "doccano" in name else 4 + full + ("all" in name))
    assert {(post.time, *post.extra) for post in project.posts.all()} == {("", "post_id")}
    assert not import_now(project, order).changes_something


def records(name, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return list(read(io.BytesIO(data), name).records)


def choice(*labels, control="sentiment"):
    return {"type": "choices", "from_name": control, "value": {"choices": list(labels)}}


def test_predictions_drafts_and_cancelled_answers_are_no_labels():
    note = {"type": "textarea", "from_name": "why", "value": {"text": ["迷う"]}}
    task = {
        "id": 7,
        "data": {"text": "あ", "label": "from a model"},
        "predictions": [{"result": [choice("predicted")]}],
        "drafts": [{"result": [choice("drafted")]}],
        "annotations": [
            {"completed_by": 1, "was_cancelled": True, "result": [choice("cancelled")]},
            {"completed_by": {"email": "b@example.com"}, "updated_at": "2", "result": [choice("last"), note]},
            {"completed_by": {"email": "b@example.com"}, "updated_at": "1", "result": [choice("first")]},
        ],
    }
    assert [(r.id, r.annotator, r.label, r.skipped, r.note) for r in records("a.json", [task])] == [
        ("7", "1", "", True, ""),
        ("7", "b@example.com", "last", False, "迷う"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", [{"data": {"text": "あ"}, "annotations": [{"result": [choice("a", "b")]}]}]),
        (
            "a.json",
            [
                {
                    "text": "あ",
                    "label": {"choices": ["a", "b"]},
                    "annotator": 1,
                    "annotation_id": 1,
                    "lead_time": 1,
                }
            ],
        ),
        ("kei.csv", b"id,text,label,Comments\n1,text,a#b,\n"),
    ],
)
def test_several_labels_on_one_post_are_reported(name, content):
    assert "several values" in str(records(name, content)[0].cause)


@pytest.mark.parametrize(("name", "annotator"), [("kei.json", "kei"), ("all.json", "")])
def test_doccano_names_the_member_in_the_files_name(name, annotator):
    (row,) = records(name, [{"id": 1, "text": "あ", "label": ["a"], "Comments": ["迷う"]}])
    assert (row.annotator, row.label, row.note or row.extra["note"]) == (annotator, "a", "迷う")


def test_an_answer_that_gives_no_label_is_reported():
    answers = [{"result": [choice("a", control=name)]} for name in ("label", "Label ", "topic")]
    *taken, report = records("a.json", [{"data": {"text": "あ"}, "annotations": answers}])
    assert [row.label for row in taken] == ["a", "a", ""]
    assert "no choice" in str(report.cause)


def packed(**files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.csv", content)
    return file.getvalue()


def test_other_archives_are_refused_with_the_cause(monkeypatch):
    good = packed(kei="id,text,label,Comments\n1,あ,a,\n")
    for content, cause in [(packed(a="text\nあ\n"), "only doccano"), (good[:40], "damaged")]:
        with pytest.raises(Refusal, match=cause):
            records("a.zip", content)
    monkeypatch.setattr("annotation.formats.limits.UNPACKED_BYTES", 10)
    with pytest.raises(Refusal, match="holds more than"):
        records("a.zip", good)


def test_an_archive_damaged_at_any_byte_never_crashes():
    good = packed(kei="id,text,label,Comments\n1,あ,a,\n")
    refused = 0
    for at in range(len(good)):
        try:
            records("a.zip", good[:at] + bytes([good[at] ^ 0xFF]) + good[at + 1 :])
        except Refusal:
            refused += 1
    assert refused > len(good) / 3


KEYS = st.sampled_from(["result", "value", "type", "choices", "completed_by", "from_name", "text", "email"])
JSON = st.recursive(
    st.none() | st.integers() | KEYS,
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=12,
)


@given(JSON)
def test_a_task_keeps_its_post_whatever_its_annotations_hold(annotations):
    found = records("a.json", [{"id": 1, "data": {"text": "あ"}, "annotations": annotations}])
    assert {row.text for row in found if isinstance(row, Record)} == {"あ"}
