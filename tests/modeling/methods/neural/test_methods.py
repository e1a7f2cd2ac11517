"""What the neural methods add to the common contract."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import logit

from modeling.methods.neural.offers import METHODS
from modeling.methods.registry import find_method
from modeling.methods.storage import dump_model
from modeling.text.analysis import Text
from tests.modeling.corpus import posts
from tests.modeling.methods.neural.small import require, small

RUDE = "うちの上司は本当に無能で困る"


def fit(name, rows=None, seed=0, **more):
    method = find_method(name)
    require(method.needs)
    texts, labels = zip(*(rows or posts()[::3]), strict=True)
    return method.build(small(method) | {"seed": seed}).fit([Text(text) for text in texts], labels, **more)


@pytest.fixture(params=[each.name for each in METHODS])
def name(request):
    return request.param


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, encoding="utf-8", env=os.environ | environment).strip()


def test_the_registry_imports_nothing_of_the_extra():
    code = (
        "import sys, modeling.methods.registry; print({'torch', 'transformers', 'gensim'} & set(sys.modules))"
    )
    assert python(code) == "set()"


def test_progress_rises_from_nothing_to_nearly_all(name):
    shares = []
    fit(name, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] == 0 and 0.9 < shares[-1] <= 1


def test_raising_in_progress_cancels_the_fit(name):
    def cancel_halfway(share):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fit(name, progress=cancel_halfway)


def test_the_seed_alone_decides_the_model_even_beside_other_runs(name):
    def answer(seed):
        return fit(name, seed=seed).predict_proba([Text(RUDE)]).tolist()

    alone = answer(1)
    with ThreadPoolExecutor(2) as threads:
        same, other = threads.map(answer, [1, 2])
    assert alone == same != other


def test_a_reason_weighs_what_the_log_odds_lose_without_its_word(name):
    model = fit(name)
    reason = model.explain([Text(RUDE)], ["harmful"])[0][0]
    whole, cut = logit(model.predict_proba([Text(RUDE), Text(RUDE.replace(reason.text, ""))])[:, 0])
    assert reason.weight == pytest.approx(whole - cut, abs=0.01)


def test_huge_and_ill_formed_texts_are_scored_and_explained(name):
    model, texts = fit(name), [Text("無能な監督。" * 2000), Text("\ud800無能\0だ")]
    assert model.predict_proba(texts).sum(axis=1) == pytest.approx(1)
    for text, reasons in zip(texts, model.explain(texts, ["harmful"] * 2), strict=True):
        assert all(text.original[each.start : each.end] == each.text for each in reasons)


def test_a_label_whose_texts_are_all_empty_keeps_its_column(name):
    model = fit(name, [*posts()[::3], ("", "blank")])
    assert model.predict_proba([Text(RUDE)]).shape == (1, 3)


def test_doc2vec_learns_words_that_only_unlabelled_posts_hold():
    insult = [Text("無能")]
    rows = [row for row in posts() if "無能" not in row[0]]
    assert fit("doc2vec", rows).predict_proba(insult)[0, 0] == 0.5
    unlabelled = [Text(text) for text, _ in posts()]
    assert fit("doc2vec", rows, unlabelled=unlabelled).predict_proba(insult)[0, 0] > 0.7


def test_doc2vec_answers_the_same_in_another_process(tmp_path):
    model = fit("doc2vec")
    (tmp_path / "model").write_bytes(dump_model(model))
    code = (
        "import sys; from modeling.methods.storage import load_model;"
        "from modeling.text.analysis import Text;"
        "print(load_model(sys.argv[1]).predict_proba([Text(sys.argv[2])])[0, 0])"
    )
    there = float(python(code, tmp_path / "model", RUDE, PYTHONHASHSEED="12345"))
    assert np.isclose(there, model.predict_proba([Text(RUDE)])[0, 0])
