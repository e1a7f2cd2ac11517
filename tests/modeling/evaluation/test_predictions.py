import io

import numpy as np
import pytest

from modeling.evaluation.predictions import Predictions, decide, rebase
from tests.modeling.evaluation.examples import noisy


def test_the_largest_score_over_threshold_wins():
    assert decide([[0.5, 0.3, 0.2]], [0.6, 0.3, 0.1]).tolist() == [2]


def test_a_tie_goes_to_the_earlier_class():
    assert decide([[0.25, 0.75]], [0.25, 0.75]).tolist() == [0]


def test_rebased_scores_decide_as_before():
    scores, own, common = noisy(500, 3).scores, [0.2, 0.5, 0.3], [0.6, 0.1, 0.3]
    rebased = rebase(scores, own, common)
    assert (decide(rebased, common) == decide(scores, own)).all()
    assert rebased.sum(1) == pytest.approx(1)


def test_predictions_come_back_from_bytes_unchanged():
    before = noisy(20, 3)
    np.testing.assert_equal(vars(Predictions.from_bytes(before.to_bytes())), vars(before))


def test_a_pickled_array_is_refused():
    file = io.BytesIO()
    np.savez(file, **vars(noisy(2)) | {"truth": np.array([{}, {}])})
    with pytest.raises(ValueError, match="pickle"):
        Predictions.from_bytes(file.getvalue())
