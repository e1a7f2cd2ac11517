import io

import numpy as np
import pytest

from modeling.evaluation.predictions import Predictions, decide, worst_first
from tests.modeling.evaluation.examples import noisy, predictions


def test_the_largest_score_over_threshold_wins():
    assert decide([[0.5, 0.3, 0.2]], [0.6, 0.3, 0.1]).tolist() == [2]


def test_a_tie_goes_to_the_earlier_class():
    assert decide([[0.25, 0.75]], [0.25, 0.75]).tolist() == [0]


def test_confident_errors_come_first_and_confident_hits_last():
    rows = predictions([0, 0, 1, 1, 0, 1], [0.9, 0.4, 0.95, 0.45, 0.5, 0.5])
    assert worst_first(rows, [0.5, 0.5]).tolist() == [2, 1, 5, 4, 3, 0]


def test_predictions_come_back_from_bytes_unchanged():
    before = noisy(20, 3)
    np.testing.assert_equal(vars(Predictions.from_bytes(before.to_bytes())), vars(before))


def test_a_pickled_array_is_refused():
    file = io.BytesIO()
    np.savez(file, **vars(noisy(2)) | {"truth": np.array([{}, {}])})
    with pytest.raises(ValueError, match="pickle"):
        Predictions.from_bytes(file.getvalue())
