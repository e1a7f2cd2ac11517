from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.evaluation.climbing import best_climbs, climb, moves, pool
from modeling.evaluation.ranking import Siblings, by_chance

AUTHORS = np.array(list("aaabbc"))


def on_a_line(*places):
    return np.abs(np.subtract.outer(places, places)).astype(float)


def test_the_three_measures_match_a_count_by_hand():
    # The lone text of c, at 5, lies between the second and third texts of a.
    ranks = Siblings(AUTHORS).rank(on_a_line(0, 1, 7, 20, 21, 5))
    assert ranks.texts.tolist() == [0, 1, 2, 3, 4]
    assert ranks.complete.tolist() == [False, False, False, True, True]
    assert ranks.partial.tolist() == [True, True, False, True, True]
    assert ranks.distance.tolist() == [1 + 3, 1 + 3, 2 + 3, 1, 1]


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_measure_that_tells_nothing_apart_earns_nothing(value):
    assert not Siblings(AUTHORS).rank(np.full((6, 6), value)).partial.any()


@given(st.lists(st.integers(0, 3), min_size=5, max_size=12), st.integers(0, 99))
def test_ranks_agree_with_sorting(authors, seed):
    distances = np.random.default_rng(seed).random((len(authors), len(authors)))
    ranks = Siblings(np.array(authors)).rank(distances)
    for at, text in enumerate(ranks.texts):
        order = [other for other in np.argsort(distances[text]) if other != text]
        places = [place for place, other in enumerate(order, 1) if authors[other] == authors[text]]
        found = (ranks.complete[at], ranks.partial[at], ranks.distance[at])
        assert found == (places[-1] == len(places), places[0] == 1, sum(places))


def test_chance_is_the_mean_over_every_order():
    every = np.array([np.tile([0, *order], (6, 1)) for order in permutations(range(1, 6))])
    ranks = Siblings(AUTHORS).rank(every)
    for name, expected in by_chance(np.array([2]), 6).items():
        assert getattr(ranks, name)[:, 0].mean() == pytest.approx(expected[0])


def test_a_move_shifts_one_weight_and_never_revives_a_dropped_one():
    options = moves(np.array([0.5, 0.3, 0.2, 0]), 0.2)
    assert options[0] == pytest.approx([0.7, 0.2, 0.1, 0])
    assert options[5] == pytest.approx([0.6, 0.4, 0, 0])
    assert len(options) == 6 and not options[:, 3].any()


def test_climbing_drops_a_feature_that_misleads_at_any_weight():
    strangers = (AUTHORS[:, None] != AUTHORS).astype(float)
    features = np.array([strangers, 1000 * (1 - strangers)])
    # A plateau stops the paper's climb, so only a step that reaches 0 at once finds the way.
    assert climb(features, Siblings(AUTHORS), 0.5)[0].tolist() == [1, 0]
    assert climb(features, Siblings(AUTHORS), 0.1)[0].tolist() == [0.5, 0.5]


def test_the_best_climbs_favour_the_telling_feature_over_noise():
    authors, noise = np.repeat(np.arange(6), 3), np.random.default_rng(0).random((2, 18, 18))
    weights = pool([best_climbs(np.array([authors[:, None] != authors, *(noise * 5)]), authors)])
    assert weights.mean[0] > 0.8 and weights.mean.sum() == pytest.approx(1)


def test_retention_is_the_share_of_climbs_that_keep_a_feature():
    weights = pool([np.array([[1, 0], [0.5, 0.5]]), np.array([[1, 0], [0.5, 0.5]])])
    assert (weights.mean.tolist(), weights.retention.tolist()) == ([0.75, 0.25], [1, 0.5])
