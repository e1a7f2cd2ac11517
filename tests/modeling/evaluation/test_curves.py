import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as reference

from modeling.evaluation.curves import CURVE_POINTS, curves, histograms, moved, sweep
from modeling.evaluation.metrics import confusion, figures
from modeling.evaluation.predictions import decide
from tests.modeling.evaluation.examples import noisy, predictions, runs

EVEN = [0.5, 0.5]


def test_moving_a_threshold_keeps_the_proportions_of_the_others():
    assert moved([0.2, 0.2, 0.6], 0, 0.6) == approx([0.6, 0.1, 0.3])
    assert moved(EVEN, 1, 0.2) == approx([0.8, 0.2])


@given(runs(), st.integers(0, 3))
def test_every_stop_counts_what_serving_would_decide(run, index):
    rows, thresholds = run
    classes = len(thresholds)
    result = sweep(rows, thresholds, index % classes)
    matrices = np.zeros((len(result.stops), classes, classes), int)
    for (truth, predicted), counts in result.cells.items():
        matrices[:, truth, predicted] = counts
    served = [confusion(rows.truth, decide(rows.scores, stop), classes) for stop in result.thresholds]
    np.testing.assert_equal(matrices, np.array(served))


@given(runs(), st.integers(0, 3))
def test_the_slider_starts_at_the_figures_of_the_run(run, index):
    rows, thresholds = run
    result = sweep(rows, thresholds, index % len(thresholds))
    stored = figures(rows, "abcd"[: len(thresholds)], 0)
    assert result.thresholds[result.start].tolist() == thresholds.tolist()
    assert result.figures["macro_f1"][result.start] == stored["macro_f1"]
    assert result.figures["recall"][result.start].tolist() == [
        c["recall"] for c in stored["classes"].values()
    ]


def test_with_two_classes_the_threshold_is_a_cut_on_the_score():
    rows = noisy(300)
    result = sweep(rows, [0.3, 0.7], 1)
    for stop in range(0, len(result.stops), 10):
        flagged = rows.scores[:, 1] >= result.stops[stop]
        assert result.figures["f1"][stop, 1] == approx(reference.f1_score(rows.truth == 1, flagged))
        assert result.false_positive_rate[stop] == approx(flagged[rows.truth == 0].mean())


def test_the_best_threshold_is_a_stop_even_between_two_of_the_grid():
    result = sweep(predictions([0, 0, 1, 1], [0.99999, 0.9998, 0.9996, 0.2]), EVEN, 0)
    assert (result.stops[result.best], result.figures["f1"][result.best, 0]) == (0.9997, 1)


def test_short_curves_are_those_of_scikit_learn():
    rows = noisy(150)
    positive, scores = rows.truth == 0, rows.scores[:, 0]
    result = curves(rows, EVEN, 0)
    false_positive_rate, recall, _ = reference.roc_curve(positive, scores, drop_intermediate=False)
    assert result.false_positive_rate == approx(false_positive_rate[1:])
    assert result.recall == approx(recall[1:])
    assert result.precision == approx(reference.precision_recall_curve(positive, scores)[0][-2::-1])
    assert result.auc == approx(reference.roc_auc_score(positive, scores))


def test_thinning_keeps_the_best_point_and_the_area():
    rows = noisy(20_000)
    precision, recall, _ = reference.precision_recall_curve(rows.truth == 0, rows.scores[:, 0])
    best = approx(max(2 * precision * recall / (precision + recall)), abs=1e-12)
    thin = curves(rows, EVEN, 0)
    assert len(thin.recall) <= CURVE_POINTS + 2
    assert max(2 * thin.precision * thin.recall / (thin.precision + thin.recall)) == best
    assert reference.auc(thin.false_positive_rate, thin.recall) == approx(thin.auc, abs=1e-3)
    result = sweep(rows, EVEN, 0)
    assert result.figures["f1"][result.best, 0] == best


def test_histograms_count_each_true_class_by_score():
    counts = histograms(predictions([0, 0, 1, 1, 1], [1, 0.5, 0.5, 0.01, 0]), EVEN, 0)
    assert [{bin: count for bin, count in enumerate(row) if count} for row in counts] == [
        {12: 1, 24: 1},
        {0: 2, 12: 1},
    ]
