import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scipy import stats
from sklearn import metrics as reference

from modeling.evaluation.metrics import figures
from tests.modeling.evaluation.examples import noisy, predictions, runs


def width(interval):
    return interval[1] - interval[0]


def test_figures_worked_by_hand():
    # Three harmful posts, two of them caught; five harmless ones, two of them flagged.
    result = figures(predictions([0, 0, 0, 1, 1, 1, 1, 1], [0.9, 0.7, 0.2, 0.8, 0.6, 0.3, 0.2, 0.1]), "ab", 0)
    assert result["confusion"] == [[2, 1], [2, 3]]
    names = ("precision", "recall", "f1", "support")
    assert [result["classes"]["a"][name] for name in names] == approx([2 / 4, 2 / 3, 4 / 7, 3])
    assert [result["classes"]["b"][name] for name in names] == approx([3 / 4, 3 / 5, 2 / 3, 5])
    assert result["macro_f1"] == approx(13 / 21)
    assert result["weighted_f1"] == approx((3 * 4 / 7 + 5 * 2 / 3) / 8)
    assert result["accuracy"] == approx(5 / 8)
    assert result["auc"] == approx((5 + 4 + 1.5) / 15)
    assert result["baseline"]["label"] == "b"
    assert result["baseline"]["accuracy"] == approx(5 / 8)
    assert result["baseline"]["macro_f1"] == approx(5 / 13)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(runs())
def test_every_figure_agrees_with_scikit_learn(run):
    rows, thresholds = run
    every, present = list(range(len(thresholds))), np.unique(rows.truth)
    result = figures(rows, [str(index) for index in every], 0)
    json.dumps(result, allow_nan=False)

    def expected(labels, average):
        return reference.precision_recall_fscore_support(
            rows.truth, rows.predicted, labels=labels, average=average, zero_division=0
        )

    for name, values in zip(("precision", "recall", "f1", "support"), expected(every, None), strict=True):
        assert [row[name] for row in result["classes"].values()] == approx(values)
    for mean in ("macro", "weighted"):
        ours = [result[f"{mean}_{name}"] for name in ("precision", "recall", "f1")]
        assert ours == approx(expected(present, mean)[:3])
    assert result["accuracy"] == approx(reference.accuracy_score(rows.truth, rows.predicted))
    assert (
        result["confusion"] == reference.confusion_matrix(rows.truth, rows.predicted, labels=every).tolist()
    )
    if len(present) > 1:
        areas = [reference.roc_auc_score(rows.truth == index, rows.scores[:, index]) for index in present]
        assert [result["classes"][str(index)]["auc"] for index in present] == approx(areas)
        assert result["auc"] == approx(np.mean(areas))
    else:
        assert result["auc"] is None


def test_a_class_without_support_does_not_lower_the_means():
    result = figures(predictions([0, 1], [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1]]), "abc", 0)
    assert (result["macro_f1"], result["auc"]) == (1, 1)
    assert result["intervals"]["macro_f1"] == [1, 1]
    assert result["classes"]["c"]["intervals"]["f1"] is None


def test_training_rows_choose_the_baseline_and_count_for_nothing_else():
    rows = predictions([0, 0, 0, 0, 1, 1], [0.1, 0.1, 0.1, 0.9, 0.1, 0.1], tested=[False] * 3 + [True] * 3)
    result = figures(rows, "ab", 0)
    assert (result["support"], result["accuracy"]) == (3, 1)
    assert (result["baseline"]["label"], result["baseline"]["accuracy"]) == ("a", approx(1 / 3))


def test_word_list_labels_do_not_choose_the_baseline_of_a_cross_validated_run():
    rows = predictions([0, 0, 0, 0, 1, 1], [0.5] * 6, tested=[False] * 3 + [True] * 3)
    baseline = figures(rows, "ab", 0, cross_validated=True)["baseline"]
    assert (baseline["label"], baseline["accuracy"]) == ("b", approx(2 / 3))


@pytest.mark.parametrize("size", [400, 100_000])
def test_the_interval_of_accuracy_is_the_binomial_one(size):
    result = figures(noisy(size), "ab", 0)
    expected = stats.binomtest(round(result["accuracy"] * size), size).proportion_ci(method="wilson")
    assert result["intervals"]["accuracy"] == approx(list(expected), abs=0.1 * width(expected))


def test_the_interval_of_auc_agrees_with_scipy():
    rows = noisy(1500)
    positive, scores = rows.truth == 0, rows.scores[:, 0]
    expected = stats.bootstrap(
        (scores[positive], scores[~positive]),
        lambda a, b, axis: stats.mannwhitneyu(a, b, axis=axis).statistic / (a.shape[axis] * b.shape[axis]),
        n_resamples=1000,
        method="percentile",
        random_state=0,
    ).confidence_interval
    assert figures(rows, "ab", 0)["intervals"]["auc"] == approx(list(expected), abs=0.1 * width(expected))


def test_copies_within_a_thread_do_not_narrow_the_interval():
    rows = noisy(200)
    copied = figures(rows.select(np.repeat(np.arange(200), 25)), "ab", 0)
    assert copied["bootstrap"]["by_group"]
    single = figures(rows, "ab", 0)
    assert width(copied["intervals"]["macro_f1"]) == approx(width(single["intervals"]["macro_f1"]), rel=0.1)


def test_one_thread_is_resampled_by_post():
    result = figures(replace(noisy(200), groups=np.zeros(200, int)), "ab", 0)
    assert not result["bootstrap"]["by_group"]
    assert width(result["intervals"]["accuracy"]) > 0.05


def test_scores_unrelated_to_the_labels_are_at_chance():
    result = figures(noisy(5000, 3, signal=0), "abc", 0)
    three_standard_errors = 3 * np.sqrt(1 / 3 * 2 / 3 / 5000)
    assert (result["auc"], result["macro_f1"]) == approx((1 / 2, 1 / 3), abs=three_standard_errors)


def test_the_seed_fixes_the_intervals():
    rows = noisy(300)
    assert figures(rows, "ab", 1) == figures(rows, "ab", 1) != figures(rows, "ab", 2)
