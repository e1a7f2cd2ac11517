import io
import json
import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats import json_document, json_window
from annotation.messages import Refusal

from .files import load, texts


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "あ"}, {"text": "い"}]',
        '["あ", "い"]',
        '{\n"count": 2,\n"data": [{"text": "あ"}, {"text": "い"}]}',
        '{"text": "あ"}\r\n\r\n{"text": "い"}',
        '{\n "text": "あ"\n}\n{\n "text": "い"\n}\n',
    ],
)
def test_the_usual_shapes(name, content):
    assert texts(name, content) == ["あ", "い"]


def test_ids_become_strings_and_other_values_keep_their_type():
    content = '{"id": 12345678901234567890123, "text": "あ", "v": {"a": [1, 2.5]}}\n'
    _, records, _ = load("a.jsonl", content + '{"id": 2.0, "text": "い", "label": ["有害"], "v": NaN}')
    assert [(r.id, r.label, r.extra) for r in records] == [
        ("12345678901234567890123", "", {"v": {"a": [1, 2.5]}}),
        ("2", "有害", {"v": None}),
    ]


def test_each_bad_line_is_listed():
    lines = [
        '{"text": "無事"}',
        '{"text": ',
        "3",
        '{"text": "a"} {"text": "b"}',
        '{"text": "\\ud83d"}',
        '{"text": "a", "x": ["\\u0000"]}',
        '{"text": "a", "label": ["a", "b"]}',
        '{"text": "a", "x": 1e999}',
        '{"text": "a", "x": ' + "[" * 40 + "]" * 40 + "}",
        "[" * 100_000,
    ]
    _, records, bad = load("a.jsonl", "\n".join(lines))
    assert (len(records), [row.line for row in bad]) == (1, [2, 3, 4, 5, 6, 7, 8, 9, 10])


def test_a_list_gives_line_numbers():
    assert [row.line for row in load("a.json", '[\n{"text": "あ"},\n\n{"text": null}\n]')[2]] == [4]


@pytest.mark.parametrize(
    ("content", "cause"), [('[\n{"text": "あ"},\n', "line 3"), ("[" * 100_000, "nested")]
)
def test_a_broken_document_is_refused(content, cause):
    with pytest.raises(Refusal, match=cause):
        load("a.json", content)


pieces = st.sampled_from([*'{}[]",:\t\r\n\0\\', "<>", "text", "id", "草", "1", '"text"', "\\ud800", "sep="])


@given(
    st.sampled_from(["csv", "tsv", "json", "jsonl", "txt", "dat", "xlsx"]),
    st.binary() | st.lists(pieces).map(lambda parts: "".join(parts).encode()),
)
def test_any_bytes_give_storable_rows_or_a_refusal(extension, content):
    try:
        _, records, bad = load(f"a.{extension}", content)
    except Refusal as refusal:
        shown = [str(refusal)]
    else:
        shown = [record.text for record in records] + [f"{row.cause}{row.excerpt}" for row in bad]
    assert b"\0" not in "".join(shown).encode()


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


@given(st.lists(VALUES, min_size=1, max_size=5), st.integers(1, 40), st.booleans(), st.booleans())
def test_a_document_reads_the_same_wherever_its_pieces_are_cut(values, size, wrapped, escaped):
    posts = [{"x": value, "text": "あ"} for value in values]
    lines = "[\n" + ",\n".join(json.dumps(post, ensure_ascii=escaped) for post in posts) + "]"
    document = f'{{"count": -12.5e3, "ids": [1, 2], "data": {lines}, "next": null}}' if wrapped else lines
    with patch.object(json_window, "CHUNK", size):
        rows = list(json_document.read(io.StringIO(document)).rows)
    assert [(row.line, row.cells) for row in rows] == list(enumerate(posts, 2))


@given(st.integers(1, 40))
def test_a_fault_is_placed_as_the_json_module_places_it(size):
    document = (
        '[{"text": "あ"},\n{"text": "い"}, {"text": "う",\n "x": 1, "y": oops}, {"text": "えええええ"}]'
    )
    with pytest.raises(json.JSONDecodeError) as fault:
        json.loads(document)
    place = f"line {fault.value.lineno}, character {fault.value.colno}"
    with patch.object(json_window, "CHUNK", size), pytest.raises(Refusal, match=place):
        json_document.read(io.StringIO(document))


def test_a_post_whose_text_follows_its_replies_is_one_post():
    assert texts("a.json", '{"replies": [{"text": "い"}], "text": "あ"}') == ["あ"]


@pytest.mark.parametrize("shape", ["[%s]", '{"data": [%s]}'])
def test_a_long_document_is_read_in_flat_memory(tmp_path, shape):
    path = tmp_path / "a.json"
    path.write_text(shape % ",".join(['{"text": "%s"}' % ("a" * 2000)] * 10_000), encoding="utf-8")
    with path.open(encoding="utf-8") as text:
        tracemalloc.start()
        try:
            assert sum(1 for _ in json_document.read(text).rows) == 10_000
            assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
        finally:
            tracemalloc.stop()
