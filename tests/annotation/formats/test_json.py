import pytest
from hypothesis import given
from hypothesis import strategies as st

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
