import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from modeling.evaluation.pair_measures import aligned, c_at_1, cllr, close_calls, seven
from modeling.evaluation.predictions import decide

hundredths = st.integers(1, 99).map(lambda each: each / 100)
cases = st.lists(st.tuples(st.booleans(), hundredths, hundredths), min_size=1, max_size=40).map(
    lambda rows: [np.array(column) for column in zip((True, 0.3, 0.3), (False, 0.7, 0.5), *rows, strict=True)]
)


def test_the_seven_measures_by_hand():
    # 3 found, 1 missed, 2 false alarms, 4 passed.
    truth = np.repeat([True, True, False, False], [3, 1, 2, 4])
    predicted = np.repeat([True, False, True, False], [3, 1, 2, 4])
    assert list(seven(truth, predicted).values()) == pytest.approx(
        [3 / 5, 3 / 4, 2 / 3, 7 / 10, 4 / 6, 2 / 6, 1 / 4]
    )


def test_c_at_1_by_hand():
    # 6 right, 2 wrong and 2 unanswered, one of which would have been right: (6 + 2 * 6 / 10) / 10.
    assert c_at_1(np.arange(10) < 7, np.isin(np.arange(10), [6, 7])) == pytest.approx(0.72)


def test_close_calls_are_within_a_factor_of_two_in_odds():
    assert close_calls([0.33, 0.34, 0.66, 0.67], 0.5).tolist() == [False, True, True, False]


def test_cllr_by_hand():
    truth = np.array([True, False, False])
    assert cllr(truth, [0.1, 0.1, 0.1], 0.1) == pytest.approx(1)
    # Likelihood ratios of 1, 3 and 7 cost 1, 2 and 3 bits.
    assert cllr(truth, [0.5, 0.75, 0.875], 0.5) == pytest.approx((1 + 2.5) / 2)
    assert cllr(truth, [0, 1, 1], 0.5) < 20
    assert cllr(truth[1:], [0.2, 0.2], 0.5) is None


@given(cases)
def test_the_measures_agree_with_scikit_learn(columns):
    truth, scores, thresholds = columns
    predicted = scores > thresholds
    ours = seven(truth, predicted)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, predicted, zero_division=0)
    assert list(ours.values()) == pytest.approx(
        [precision[1], recall[1], f1[1], metrics.accuracy_score(truth, predicted), recall[0], *(1 - recall)]
    )
    assert c_at_1(truth == predicted, np.zeros(len(truth), bool)) == pytest.approx(ours["accuracy"])
    balanced = np.where(truth, 1 / truth.sum(), 1 / (~truth).sum())
    loss = metrics.log_loss(truth, scores, sample_weight=balanced)
    assert cllr(truth, scores, 0.5) == pytest.approx(loss / np.log(2))


@given(cases, hundredths)
def test_aligned_scores_give_every_models_answers_at_one_threshold(columns, to):
    _, scores, thresholds = columns
    moved = aligned(scores, scores > thresholds, thresholds, to)
    assert (decide(np.column_stack([1 - moved, moved]), [1 - to, to]) == (scores > thresholds)).all()
