"""Sound files of every kind, damaged at random: each gives what can be stored, or a refusal."""

import io
import json
import re
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats.writing import WRITERS
from annotation.importing import import_file
from annotation.messages import Refusal
from annotation.projects import create_project
from miwake import load as load_model
from modeling.text import lexicon_files
from modeling.text.word_files import words_in_file
from tests.annotation.formats.files import load
from tests.fuzzing.conftest import EFFORT, ODD_TEXTS, undone
from tests.modeling.travel.files import fitted, members_of, save

POST = {
    "id": "1",
    "text": "馬鹿。草",
    "label": "harmful",
    "thread": "t",
    "number": 1,
    "author": "a",
    "x": "y",
}
ROWS = [
    POST | {"annotator": "b", "note": "n", "split": "test", "skipped": False, "time": "2024"},
    POST
    | {"id": "2", "text": "馬鹿。", "post": "馬鹿。草", "start": 0, "end": 3, "label": "sarcasm", "kind": ""},
]
PAIRS = [{"id": "1", "text": "あ", "references": ["い", "う"], "label": "same", "reference_author": "a"}]
CHOICE = {"type": "choices", "from_name": "label", "value": {"choices": ["harmful"]}}
NOTE = {"type": "textarea", "from_name": "note", "value": {"text": ["n"]}}
STUDIO = [
    {"id": 1, "data": {"text": "あ"}, "annotations": [{"completed_by": {"id": 1}, "result": [CHOICE, NOTE]}]}
]
STUDIO_MIN = [POST | {"annotator": 1, "annotation_id": 1, "lead_time": 0.5}]
DOCCANO = [{"id": 1, "text": "あ", "label": ["harmful"], "Comments": [{"comment": "n"}]}]
DOCUMENTS = [ROWS, {"data": ROWS}, PAIRS, STUDIO, STUDIO_MIN, DOCCANO]
ODD = [
    *ODD_TEXTS,
    "\ud800",
    -1,
    0,
    2**31,
    2**63,
    10**400,
    1e308,
    0.5,
    None,
    True,
    [],
    {},
    [[]],
    [{}],
    {"": []},
]
PIECES = [
    *(
        each.encode()
        for each in [*'{}[]",;:\t\r\n\0\\<>/=-', "<>", "\\ud800", "sep=", "9" * 5000, "²", "&#0;"]
    ),
    *(b"\xff", b"\xff\xfe", b"\x1b$B", b"\x82", b"&#xD800;", b"\xed\xa0\x80"),
]


def written(extension, rows):
    columns = list({name: None for row in rows for name in row})
    return b"".join(WRITERS[extension].write(columns, rows))


def packed(members):
    return save(io.BytesIO(), members, ZIP_DEFLATED).getvalue()


def unpacked(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@st.composite
def damaged(draw, content):
    """A few stretches cut out, and other bytes put in their place."""
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, 999)) * len(content) // 1000
        new = draw(st.sampled_from(PIECES) | st.binary(max_size=4))
        content = content[:at] + new + content[at + draw(st.sampled_from([len(new), 0, 1, 9, 10**6])) :]
    return content


@st.composite
def damaged_inside(draw, content):
    """A sound archive, one of whose members is not."""
    members = unpacked(content)
    name = draw(st.sampled_from([name for name in members if not re.search("theme|docProps", name)]))
    return packed(members | {name: draw(damaged(members[name]))})


@st.composite
def altered(draw, value):
    """Sound JSON, with another value or key somewhere."""
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 7)) == 7:
        return draw(st.sampled_from(ODD))
    value = value.copy()
    at = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if isinstance(value, dict) and draw(st.integers(0, 7)) == 7:
        value[draw(st.sampled_from([*ODD_TEXTS, "\ud800"]))] = value.pop(at)
    else:
        value[at] = draw(altered(value[at]))
    return value


def storable(*texts):
    return b"\0" not in "".join(texts).encode()


TABLE = written("csv", ROWS).decode("utf-8-sig")
FILES = {
    "a.csv": TABLE.encode(),
    "sjis.csv": TABLE.encode("cp932"),
    "utf16.txt": TABLE.replace('","', '"\t"').encode("utf-16"),
    "pairs.csv": written("csv", PAIRS),
    "studio.csv": written("csv", STUDIO_MIN),
    "a.jsonl": written("jsonl", ROWS),
    "studio.json": json.dumps(STUDIO, indent=1).encode(),
    "a.dat": "名無し<>sage<>2024/01/02 ID:ab<> 草 <br> &gt;&#65; <>題\n1<>a<><>2024<>b<><>c\n".encode(
        "cp932"
    ),
    "doccano.zip": packed({"a.jsonl": written("jsonl", DOCCANO), "b.csv": written("csv", DOCCANO)}),
    "a.xlsx": written("xlsx", ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_storable_rows_or_a_refusal(name):
    sound = FILES[name]
    assert load(name, sound)[1]

    # Each workbook starts a process.
    @settings(max_examples=(20 if name.endswith("xlsx") else 60) * EFFORT)
    @given(damaged(sound) | damaged_inside(sound) if sound.startswith(b"PK") else damaged(sound))
    def read(content):
        try:
            layout, records, bad = load(name, content)
        except Refusal as refusal:
            assert storable(str(refusal))
        else:
            cells = [str(cell) for row in records for cell in (*row, *row.extra, *row.extra.values())]
            assert storable(*layout.columns, *layout.sheets, *cells)
            assert storable(*(f"{row.cause}{row.excerpt}{row.sheet}" for row in bad))

    read()


@pytest.mark.parametrize("task", ["custom", "sarcasm-slander", "author-pair", "attribution"])
def test_odd_values_in_sound_json_are_imported_or_refused(db, tmp_path, task):
    project, path = create_project("forum", task), tmp_path / "posts.json"

    @settings(max_examples=25 * EFFORT)
    @given(st.sampled_from(DOCUMENTS).flatmap(altered))
    def store(document):
        path.write_text(json.dumps(document), encoding="utf-8")
        with undone(), suppress(Refusal):
            assert storable(json.dumps(import_file(project, path).to_json(), ensure_ascii=False))
        project.refresh_from_db()

    store()


@settings(max_examples=60 * EFFORT)
@given(damaged("expression,polarity,note\nひどい,-1,注\n神\tp\nネガ（経験）\t痛い\n".encode()))
def test_a_damaged_lexicon_gives_storable_entries_or_a_refusal(content):
    with suppress(Refusal):
        entries, bad = lexicon_files.read(io.BytesIO(content))
        assert storable(*(entry.expression + entry.note for entry in entries), *(row.excerpt for row in bad))


@settings(max_examples=60 * EFFORT)
@given(st.binary() | damaged('no,単語\n1,"バカ"\n2,クズ\n'.encode()) | damaged(b'["a", "\\u30d0\\u30ab"]'))
def test_a_damaged_word_list_gives_words_or_a_refusal(content):
    with suppress(Refusal):
        assert all(isinstance(word, str) for word in words_in_file(content))


@pytest.mark.parametrize("method", ["naive-bayes", "linear", "graham"])
def test_a_model_file_with_odd_values_scores_or_is_refused(tmp_path, method):
    members = members_of(fitted(method), method)

    @settings(max_examples=25 * EFFORT)
    @given(st.sampled_from(["card.json", "model.json"]), st.data())
    def score(name, data):
        content = json.dumps(data.draw(altered(json.loads(members[name])))).encode()
        with suppress(Refusal):
            model = load_model(save(tmp_path / "model.miwake", members | {name: content}))
            assert model.score("あの店の店員は馬鹿だよね").label in model.labels
            assert storable(*model.labels, model.card.project)

    score()
