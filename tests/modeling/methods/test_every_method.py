"""What every method of the registry that learns from labels must do."""

import numpy as np
import pytest
from sklearn.base import clone

from modeling.methods.detectors import Detectors
from modeling.methods.registry import METHODS
from modeling.methods.storage import dump_model, load_model
from modeling.text.analysis import Text
from tests.modeling.corpus import posts
from tests.modeling.methods.neural.small import require, small

UNSEEN = [Text(text) for text in ("うちの上司は本当に無能で困る", "近所の人がとても親切で助かった")]


def fit(method, rows):
    model = method.build(small(method))
    return model.fit([Text(text) for text, _ in rows], [label for _, label in rows])


@pytest.fixture(
    scope="module",
    params=[each for each in METHODS if each.learns and {"post", "sentence"} & set(each.item_kinds)],
    ids=lambda each: each.estimator,
)
def method(request):
    require(request.param.needs)
    return request.param


@pytest.fixture(scope="module")
def model(method):
    return fit(method, posts("harmful", "harmless", "unknown"))


def test_it_labels_new_texts_with_probabilities(model):
    assert list(model.predict(UNSEEN)) == ["harmful", "harmless"]
    assert model.predict_proba(UNSEEN).sum(axis=1) == pytest.approx(1)


def test_the_registry_states_the_defaults_of_the_class(method):
    defaults = method.settle({}) | ({"rules": ""} if method.reads_rules else {})
    assert clone(method.build()).get_params() == type(method.build())().get_params() == defaults


def test_the_same_seed_gives_the_same_model(method, model):
    again = fit(method, posts("harmful", "harmless", "unknown"))
    assert np.array_equal(again.predict_proba(UNSEEN), model.predict_proba(UNSEEN))


def test_a_saved_model_answers_the_same(model, tmp_path):
    (tmp_path / "model").write_bytes(dump_model(model))
    loaded = load_model(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(UNSEEN), model.predict_proba(UNSEEN))
    assert loaded.explain(UNSEEN, model.classes_[:2]) == model.explain(UNSEEN, model.classes_[:2])


@pytest.mark.parametrize("original", ["", " \n", "\0"])
def test_an_empty_text_speaks_for_no_label_and_gets_no_reasons(model, original):
    if isinstance(model, Detectors):
        assert model.predict([Text(original)])[0] == "unknown"
    else:
        assert model.predict_proba([Text(original)])[0] == pytest.approx([1 / 3] * 3, abs=0.1)
    assert model.explain([Text(original)], ["harmful"]) == [[]]


def test_it_can_learn_from_empty_texts_alone(method):
    model = fit(method, [("", "a"), (" ", "b")])
    no_keyword = [0.2, 0.8]
    expected = no_keyword if method.name == "keywords" else [0.5, 0.5]
    assert model.predict_proba(UNSEEN) == pytest.approx(np.array([expected] * 2))


def test_it_scores_only_the_classes_that_it_saw(method):
    model = fit(method, posts("unknown", "harmful"))
    assert list(model.classes_) == ["harmful", "unknown"]
    assert model.predict_proba(UNSEEN).shape == (2, 2)


def test_a_text_gets_the_same_answer_in_any_batch(method, model):
    # An encoder's vectors are rounded to half precision, and padding can tip the rounding.
    slack = 1e-3 if "torch" in method.needs else 1e-5
    batch = [UNSEEN[1], Text(""), Text("あ"), UNSEEN[0]]
    assert model.predict_proba(batch)[-1] == pytest.approx(model.predict_proba(UNSEEN[:1])[0], abs=slack)
    among = model.explain(batch, ["harmless", "unknown", "unknown", "harmful"])[-1]
    (alone,) = model.explain(UNSEEN[:1], ["harmful"])
    assert [reason.weight for reason in among] == pytest.approx([reason.weight for reason in alone])


def test_the_first_reason_is_the_telling_word_at_its_place(model):
    reason = model.explain([Text("😀\r\nあの監督は無能だよね")], ["harmful"])[0][0]
    assert (reason.text, reason.start, reason.end) == ("無能", 8, 10)


def test_removing_the_top_reason_lowers_the_score_more_than_removing_a_random_word(model):
    texts = [Text(text) for text, _ in posts("harmful")]
    chance = np.random.default_rng(0)

    def score_without(spans):
        cut = [text.original[:a] + text.original[b:] for text, (a, b) in zip(texts, spans, strict=True)]
        return model.predict_proba([Text(text) for text in cut])[:, 0].mean()

    top = [(reasons[0].start, reasons[0].end) for reasons in model.explain(texts, ["harmful"] * len(texts))]
    assert score_without(top) < score_without([chance.choice(text.spans) for text in texts]) - 0.1
