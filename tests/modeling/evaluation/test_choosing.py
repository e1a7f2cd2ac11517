from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.calibration import calibration_curve
from sklearn.metrics import fbeta_score, precision_recall_curve, precision_score, recall_score

from modeling.evaluation.calibration import calibration
from modeling.evaluation.choosing import choose
from modeling.evaluation.curves import CURVE_POINTS, moved
from modeling.evaluation.goals import Goal
from modeling.evaluation.predictions import decide
from tests.modeling.evaluation.examples import noisy, predictions, runs

EVEN = [0.5, 0.5]


def held_out(size=2000):
    return replace(noisy(size), tested=np.arange(size) % 2 == 0)


@pytest.mark.parametrize("beta", [0.5, 1, 2])
def test_training_rows_choose_the_best_f_and_test_rows_quote_it(beta):
    rows = held_out()
    training, test = rows.select(~rows.tested), rows.select(rows.tested)
    choice = choose(rows, EVEN, 0, Goal("f", beta), 0)
    precision, recall, _ = precision_recall_curve(training.truth == 0, training.scores[:, 0])
    best = np.max((1 + beta**2) * precision * recall / (beta**2 * precision + recall + 1e-15))
    on_training, on_test = (
        fbeta_score(side.truth == 0, side.scores[:, 0] > choice.cut.threshold, beta=beta)
        for side in (training, test)
    )
    assert (on_training, choice.expected["f"].value) == pytest.approx((best, on_test))
    assert not choice.cross_fitted


def test_the_test_rows_labels_have_no_say_in_the_threshold():
    rows, goal = held_out(), Goal("precision", 0.9)
    flipped = replace(rows, truth=np.where(rows.tested, 1 - rows.truth, rows.truth))
    honest, spoilt = (choose(each, EVEN, 0, goal, 0) for each in (rows, flipped))
    assert honest.cut == spoilt.cut
    assert (honest.falls_short, spoilt.falls_short) == (False, True)


def test_cross_fitting_does_not_flatter_a_threshold_chosen_on_noise():
    choices = [
        choose(noisy(200, seed=seed, signal=0), EVEN, 0, Goal("precision", 1), 0) for seed in range(40)
    ]
    assert np.mean([each.cut.value for each in choices]) > 0.6
    assert np.mean([each.expected["precision"].value for each in choices]) == pytest.approx(0.5, abs=0.05)


def test_a_stated_share_reweighs_flags_and_misses():
    # Recall 0.8 and a false positive rate of 0.1. Of 1,000 at 2%: 16 found, 4 missed, 98 false alarms.
    rows = predictions([0] * 100 + [1] * 100, [0.9] * 80 + [0.1] * 20 + [0.9] * 10 + [0.1] * 90)
    expected = choose(rows, EVEN, 0, Goal("recall", 0.7, 0.02), 0).expected
    values = [expected[name].value for name in ("flags", "false_alarms", "misses", "precision")]
    assert values == pytest.approx([114, 98, 4, 16 / 114])


def test_precision_and_recall_are_reached_with_the_least_sacrifice():
    rows = noisy(2000)
    truth, scores = rows.truth == 0, rows.scores[:, 0]
    precision, recall, _ = precision_recall_curve(truth, scores)
    flagged = scores > choose(rows, EVEN, 0, Goal("precision", 0.95), 0).cut.threshold
    assert precision_score(truth, flagged) >= 0.95
    assert recall_score(truth, flagged) == recall[precision >= 0.95].max()
    flagged = scores > choose(rows, EVEN, 0, Goal("recall", 0.95), 0).cut.threshold
    assert recall_score(truth, flagged) == recall[recall >= 0.95].min()
    assert 95 <= (scores > choose(rows, EVEN, 0, Goal("budget", 50), 0).cut.threshold).sum() <= 100


@pytest.mark.parametrize(
    ("goal", "nearest"),
    [(Goal("precision", 0.9), 0.75), (Goal("budget", 100), 400), (Goal("recall", 0.9), 0.6)],
)
def test_an_unreachable_goal_gives_the_nearest(goal, nearest):
    rows = predictions([0] * 30 + [1] * 10 + [0] * 20 + [1] * 40, [1] * 40 + [0] * 60)
    cut = choose(rows, EVEN, 0, goal, 0).cut
    assert (cut.reached, cut.value) == (False, pytest.approx(nearest))


def test_no_false_alarm_in_a_small_test_promises_no_perfect_precision():
    rows = predictions([0] * 50 + [1] * 50, [0.9] * 50 + [0.1] * 50)
    precision = choose(rows, EVEN, 0, Goal(share=0.01), 0).expected["precision"]
    assert precision.value == 1
    assert precision.interval[0] < 0.3


@given(runs(), st.sampled_from([Goal(), Goal("recall", 0.8), Goal("budget", 300), Goal("precision", 0.6)]))
def test_serving_decides_as_the_choice_counted(run, goal):
    rows, thresholds = run
    cut = choose(rows, thresholds, 0, goal, 0).cut
    flagged, truth = decide(rows.scores, moved(thresholds, 0, cut.threshold)) == 0, rows.truth == 0
    hits = (flagged & truth).sum()
    served = {
        "f": 2 * hits / max(flagged.sum() + truth.sum(), 1),
        "recall": hits / max(truth.sum(), 1),
        "precision": hits / max(flagged.sum(), 1),
        "budget": 1000 * flagged.mean(),
    }
    assert cut.value == pytest.approx(served[goal.kind])


def test_the_thinned_trade_off_keeps_its_best_point():
    choice = choose(noisy(20_000), EVEN, 0, Goal(), 0)
    flags, misses = (np.array(choice.trade_off[name]) for name in ("flags", "misses"))
    positives = 1000 * choice.share
    assert len(flags) <= CURVE_POINTS + 2
    assert (2 * (positives - misses) / (positives + flags)).max() == pytest.approx(
        choice.cut.value, abs=1e-12
    )


def test_calibration_agrees_with_scikit_learn():
    rows = noisy(3000)
    shares, scores = calibration_curve(rows.truth == 0, rows.scores[:, 0], n_bins=10)
    bins = calibration(rows, 0, 0).bins
    assert [(each.share, each.score) for each in bins] == [
        pytest.approx(pair) for pair in zip(shares, scores, strict=True)
    ]
    assert calibration(predictions([0, 0, 0, 1], [0.95] * 4), 0, 0).error == pytest.approx(0.2)
