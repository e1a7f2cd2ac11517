"""The paper prints equations but works none through, so the expected values are worked by hand."""

import numpy as np
import pytest
from scipy.special import expit

from modeling.methods.bayes.formulas import Sides, graham, most_extreme, robinson, smoothed


def sides(own, rest, own_posts=100, rest_posts=100, unseen=0):
    return Sides(np.array(own, float), np.array(rest, float), own_posts, rest_posts, len(own) + unseen)


def test_equation_10_doubles_the_rest_and_bounds_one_sided_words():
    found = expit(graham(sides([20, 10, 3, 0], [10, 20, 0, 3], rest_posts=200)))
    assert found == pytest.approx([0.2 / (0.1 + 0.2), 0.1 / (0.2 + 0.1), 0.99, 0.01])


def test_equation_11_multiplies_the_15_most_extreme():
    counted = sides([18] * 8 + [2] * 7 + [3] * 30, [1] * 8 + [4] * 7 + [1] * 30)
    spam, ham = 0.9**8 * 0.2**7, 0.1**8 * 0.8**7
    assert expit(most_extreme(graham(counted), counted).sum()) == pytest.approx(spam / (spam + ham))


def test_among_equally_extreme_words_the_commoner_come_first_and_the_rest_share():
    counted = sides([5] * 5 + [1] * 10 + [0] * 10, [0] * 15 + [1] * 10)
    assert most_extreme(graham(counted), counted) / np.log(99) == pytest.approx(
        [1] * 5 + [0.5] * 10 + [-0.5] * 10
    )


def test_equal_classes_give_equation_14():
    assert expit(smoothed(sides([7, 0], [1, 3]))) == pytest.approx([8 / (2 + 8), 1 / (4 + 1)])


def test_equal_rates_speak_for_neither_side_whatever_their_sizes():
    assert smoothed(sides([0, 1], [0, 49], own_posts=20, rest_posts=980)) == pytest.approx([0, 0])


def test_robinsons_score_is_p_over_p_plus_q():
    # In 4 posts with p = .75, f = 3.5 / 5; in 1 with p = 1, f = 1.5 / 2; in none, f = .5.
    p, q = 1 - (0.3 * 0.25 * 0.5) ** (1 / 3), 1 - (0.7 * 0.75 * 0.5) ** (1 / 3)
    assert expit(robinson(sides([3, 1], [1, 0], unseen=1)).sum()) == pytest.approx(p / (p + q))


def test_words_that_cancel_out_keep_their_weights():
    even, nearly = robinson(sides([3, 1], [1, 3])), robinson(sides([3, 1], [1, 3.001]))
    assert even == pytest.approx(nearly, abs=1e-3)
    assert even[0] == pytest.approx(-even[1])
