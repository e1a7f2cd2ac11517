"""`miwake.load`, on sound files and on others."""

import os
import pickle
import struct
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from zipfile import ZIP_DEFLATED

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miwake import Refusal, load
from modeling.methods.registry import METHODS
from modeling.text.analysis import Text
from tests.modeling.methods.neural.small import require, small
from tests.modeling.travel.files import altered, fitted, members_of, save

RUDE, KIND = "うちの上司は本当に無能で困る", "近所の人がとても親切で助かった"


@pytest.fixture(scope="module")
def bayes():
    return members_of(fitted("naive-bayes"), "naive-bayes")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.miwake"


def state(content):
    return content["dict"]["model"]["state"]


@pytest.mark.parametrize(
    "method",
    [each for each in METHODS if {"post", "sentence"} & set(each.item_kinds)],
    ids=lambda each: each.estimator,
)
def test_every_method_for_posts_or_sentences_answers_the_same_from_its_file(method, path):
    require(method.needs)
    kind = method.item_kinds[0]
    model = fitted(method.name, kind, **small(method))
    results = load(save(path, members_of(model, method.name, kind))).score([RUDE, KIND])
    expected = model.predict_proba([Text(RUDE), Text(KIND)])
    assert [list(result.scores.values()) for result in results] == expected.tolist()


def test_three_lines_work_beside_an_unrelated_config_without_django_or_a_data_folder(bayes, path, tmp_path):
    save(path, bayes)
    (tmp_path / "config.py").write_text("raise SystemExit('the wrong config')", encoding="utf-8")
    code = (
        f"from miwake import load; model = load('model.miwake'); print(model.score({RUDE!r}).label);"
        "import sys; print('django' in sys.modules)"
    )
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    environment |= {"MIWAKE_DATA_DIR": str(tmp_path / "data"), "PYTHONPATH": str(Path(__file__).parents[3])}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert printed.split() == ["harmful", "False"]
    assert not (tmp_path / "data").exists()


def test_it_takes_any_iterable_of_posts_and_names_one_that_is_no_text(bayes, path):
    model = load(str(save(path, bayes)))
    assert [each.label for each in model.score(iter([RUDE, KIND]))] == ["harmful", "harmless"]
    assert model.score([]) == []
    with pytest.raises(TypeError, match="Post 1 is of the type float"):
        model.score([RUDE, float("nan")])


def test_a_sentence_model_cuts_the_post_and_answers_for_its_worst_sentence(path):
    model = load(save(path, members_of(fitted("naive-bayes"), "naive-bayes", "sentence")))
    post = f"{KIND}。\n{RUDE}。"
    result, empty = model.score([post, ""])
    assert [(each.start, each.end, each.label) for each in result.sentences] == [
        (0, 16, "harmless"),
        (17, 32, "harmful"),
    ]
    assert result.label == "harmful"
    assert post[result.reasons[0].start : result.reasons[0].end] == "無能"
    assert empty.reasons == []


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_is_never_run_wherever_it_stands(bayes, path, tmp_path):
    trap = pickle.dumps(Trap(tmp_path / "ran"))
    as_objects = altered(bayes, "model.json", lambda content: state(content)["prior_"].update(type="|O"))
    path.write_bytes(trap)
    others = [bayes | {"model.json": trap}, {"archive/data.pkl": trap}, as_objects | {"data/3": trap}]
    for each in [path, *(save(tmp_path / str(at), members) for at, members in enumerate(others))]:
        with pytest.raises(Refusal, match="not a Miwake model file"):
            load(each)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda own: own.update(extra={"object": "subprocess.Popen", "state": {}}),
        lambda own: own.update(extra={"object": "modeling.methods.attribution.auto.Auto", "state": {}}),
        lambda own: own.update(vet=None),
        lambda own: own.update(_encoder=None),
        lambda own: own.update(extra=own["weights_"]),
        lambda own: own.update(alpha=float("nan")),
        lambda own: own.pop("weights_"),
        lambda own: own["weights_"].update(shape=[10**6, 10**6]),
        lambda own: own["weights_"].update(shape=[2, -1]),
    ],
    ids=[
        *("another class", "a method with sparse matrices", "hides a method", "private attribute"),
        *("one member twice", "not a number", "no weights", "huge shape", "wrong shape"),
    ],
)
def test_altered_contents_are_refused(bayes, path, change):
    with pytest.raises(Refusal, match="damaged"):
        load(save(path, altered(bayes, "model.json", lambda content: change(state(content)))))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda card: card.update(version=2), "another version"),
        (lambda card: card.update(method="oracle"), "no method “oracle”"),
        (lambda card: card.update(method="linear"), "damaged"),
        (lambda card: card.update(item_kind="pair"), "authors do not travel"),
        (lambda card: card.update(project="a\0b"), "damaged"),
        (lambda card: card["labels"].pop(), "damaged"),
        (lambda card: card["labels"][0].update(threshold=0), "damaged"),
        (lambda card: card["labels"][0].update(key="harmless"), "damaged"),
    ],
)
def test_a_card_that_does_not_fit_is_refused_with_the_cause(bayes, path, change, cause):
    with pytest.raises(Refusal, match=cause):
        load(save(path, altered(bayes, "card.json", change)))


def test_an_archive_that_would_unpack_to_more_than_its_size_is_refused(bayes, path):
    with pytest.raises(Refusal, match="damaged"):
        load(save(path, bayes, ZIP_DEFLATED))
    content = bytearray(save(path, bayes).read_bytes())
    struct.pack_into("<II", content, content.index(b"PK\1\2") + 20, 2**31, 2**31)
    path.write_bytes(content)
    with pytest.raises(Refusal, match="damaged") as refusal:
        load(path)
    assert "larger than the archive" in str(refusal.value.__cause__)


def test_a_file_past_the_limit_is_refused_unread(path):
    with path.open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(Refusal, match="at most 1024 MB"):
        load(path)


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_a_cut_or_flipped_file_is_refused_or_answers_the_same(bayes, tmp_path_factory, place, bits, cut):
    path = save(tmp_path_factory.getbasetemp() / "flipped", bayes)
    expected, content = load(path).score(RUDE), bytearray(path.read_bytes())
    at = int(place * len(content))
    content[at] ^= bits
    path.write_bytes(content[:at] if cut else content)
    try:
        model = load(path)
    except Refusal:
        return
    assert model.score(RUDE) == expected


def test_a_filter_that_would_fill_the_memory_is_refused(path):
    model = fitted("graham")
    wide, tall = deepcopy(model), deepcopy(model)
    wide.words = 6
    tall.index_[2][-1] = 10**10
    for each in (wide, tall):
        with pytest.raises(Refusal, match="damaged"):
            load(save(path, members_of(each, "graham")))


def test_paragraph_vectors_that_would_be_read_past_their_end_are_refused(path):
    require(["gensim"])
    model = fitted("doc2vec-mlp", epochs=1)
    model.paragraphs_[0]["outputs"] = np.zeros((1, 1), np.float16)
    with pytest.raises(Refusal) as refusal:
        load(save(path, members_of(model, "doc2vec-mlp")))
    assert "differ in number" in str(refusal.value.__cause__)
