import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score, precision_score

from modeling.evaluation.paired import differences
from tests.modeling.evaluation.examples import noisy


def answers(fixed, broken, alike=200):
    truth = np.arange(fixed + broken + alike) % 2
    ours, theirs = truth.copy(), truth.copy()
    theirs[:fixed] ^= 1
    ours[fixed : fixed + broken] ^= 1
    return truth, ours, theirs


def test_the_differences_are_those_of_scikit_learn():
    ours, theirs = noisy(500, 3), noisy(500, 3, signal=0.5)
    found = differences(ours.truth, ours.predicted, theirs.predicted, ours.groups, 3, 0)
    f1 = [f1_score(ours.truth, each.predicted, average="macro") for each in (ours, theirs)]
    precision = [precision_score(ours.truth, each.predicted, average=None)[2] for each in (ours, theirs)]
    overall = found.overall["macro_f1"]
    assert (overall.difference, overall.verdict) == (pytest.approx(f1[0] - f1[1]), "better")
    assert 0 < overall.interval[0] < overall.difference < overall.interval[1]
    assert [found.classes[2]["precision"].value, found.classes[2]["precision"].other] == precision


@pytest.mark.parametrize(("fixed", "broken"), [(15, 10), (20, 8), (5, 5), (2, 12)])
def test_on_single_items_the_test_of_accuracy_is_mcnemars(fixed, broken):
    truth, ours, theirs = answers(fixed, broken)
    found = differences(truth, ours, theirs, np.arange(len(truth)), 2, 0)
    assert found.overall["accuracy"].p == pytest.approx(
        binomtest(fixed, fixed + broken).pvalue, rel=0.1, abs=0.012
    )


def test_a_gain_within_one_thread_may_be_chance():
    truth, ours, theirs = answers(30, 0, 600)
    rows = np.arange(len(truth))
    singly, by_thread = (
        differences(truth, ours, theirs, each, 2, 0).overall["accuracy"] for each in (rows, rows // 30)
    )
    assert (singly.verdict, by_thread.verdict) == ("better", "")
    assert by_thread.interval[0] == 0


def test_equally_good_models_seldom_differ_in_any_of_many_labels():
    alarms = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        truth = random.integers(8, size=300)
        ours, theirs = np.where(random.random((2, 300)) < 0.7, truth, random.integers(8, size=(2, 300)))
        found = differences(truth, ours, theirs, np.arange(300), 8, seed)
        alarms += any(each["f1"].verdict for each in found.classes.values())
    assert alarms <= 5
