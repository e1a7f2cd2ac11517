from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from modeling.ordering.choosing import deal, lottery, uncertainty, varied


def test_an_item_is_least_certain_at_the_threshold_and_not_at_one_half():
    found = uncertainty(np.array([[0.2, 0.8], [0.5, 0.5], [0.02, 0.98]]), [0.2, 0.8])
    assert found == pytest.approx([1, 0.25, 0.1 / 1.225])


def test_a_near_repeat_gives_way_to_something_else():
    texts = {1: "あの店の店員は馬鹿だと思う", 2: "あの店の店員は馬鹿だと思うw", 3: "雨で試合が中止", 4: ""}
    assert list(varied({1: 0.9, 2: 0.89, 3: 0.6, 4: 0}, texts)) == [1, 3, 2, 4]


def test_the_lottery_is_uniform_however_the_units_are_batched_or_repeated():
    random = np.random.default_rng(0)
    batches = [[1, 1, 1, 1, 2], [2, 3, 4, 5, 6, 7], [1, 8], [1000]]
    counts = Counter(tuple(lottery(batches, 2, random)) for _ in range(3600))
    assert len(counts) == 9 * 8 and chisquare(list(counts.values())).pvalue > 0.01


def test_every_fifth_turn_is_random_and_a_test_set_has_one_too():
    dealt = deal(10, range(1, 50), range(100, 150), [200], [])
    assert list(dealt.why) == [1, 2, 200, 3, 100, 4, 5, 6, 7, 101]
    assert dealt.drawn_with == {100: 100, 101: 101}


def test_the_sample_stays_fair_when_the_model_has_taken_every_rare_item():
    random, rare = np.random.default_rng(0), set(range(50))
    drawn, sampled = [], []
    for _ in range(200):
        dealt = deal(250, range(500), lottery([range(500)], 500, random), [], range(25))
        drawn += [unit in rare for unit, why in dealt.why.items() if why == "random"]
        sampled += [unit in rare for unit in dealt.drawn_with]
    assert np.mean(drawn) < 0.01
    assert np.mean(sampled) == pytest.approx(0.1, abs=0.01)
