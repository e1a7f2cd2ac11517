from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import expit
from scipy.stats import fisher_exact

from modeling.evaluation.excess import excess
from modeling.evaluation.weak_slices import Fault, weak_slices

ROWS, THREADS = 1500, 50


class World:
    """Class 0 is rarer and far harder. Words lean to a class and to some threads, and cause no error."""

    def __init__(self, seed, spread=0.0, classes=2):
        self.random = random = np.random.default_rng(seed)
        self.threads = random.integers(THREADS, size=ROWS)
        self.truth = np.where(random.random(ROWS) < 0.2, 0, random.integers(1, classes, ROWS))
        odds = np.where(self.truth == 0, -0.5, -2.5) + spread * random.normal(size=THREADS)[self.threads]
        other = (self.truth + random.integers(1, classes, ROWS)) % classes
        self.predicted = np.where(random.random(ROWS) < expit(odds), other, self.truth)
        self.slices = {("thread", each): self.threads == each for each in range(THREADS)}
        for word in range(100):
            leaning = np.where(self.truth == 0, random.choice([0.3, 1, 8]), 1)
            topical = np.where(random.random(THREADS) < 0.2, random.choice([1, 8]), 1)[self.threads]
            self.slices["word", word] = random.random(ROWS) < random.choice([0.02, 0.1]) * leaning * topical

    def add(self, name, share):
        self.slices["word", name] = rows = self.random.random(ROWS) < share
        return rows

    def search(self):
        self.names = list(self.slices)
        rows, kinds = list(map(np.flatnonzero, self.slices.values())), [kind for kind, _ in self.names]
        return weak_slices(rows, kinds, self.truth, self.predicted, [self.threads])

    def found(self):
        return [self.names[weak.slice][1] for weak in self.search()]


@given(st.integers(8, 30), st.integers(0, 5), st.integers(0, 20), st.integers(100, 300))
def test_without_strata_or_clusters_it_is_fishers_exact_test(wrong, right, wrong_outside, right_outside):
    counts = [wrong, right, wrong_outside, right_outside]
    sets, errors = csr_array([np.repeat([1.0, 1, 0, 0], counts)]), np.repeat([True, False] * 2, counts)
    fisher = fisher_exact(np.reshape(counts, (2, 2)), alternative="greater").pvalue
    assert excess(sets, errors, np.zeros(len(errors)), []).surprise[0] == pytest.approx(
        -log(fisher), rel=1e-6
    )


@pytest.mark.parametrize(("spread", "classes"), [(0, 2), (0, 3), (0.8, 2)])
def test_errors_that_depend_only_on_the_label_and_on_the_luck_of_a_thread_give_no_slice(spread, classes):
    assert sum(bool(World(seed, spread, classes).search()) for seed in range(60)) <= 1


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(5))
def test_a_word_that_is_always_flagged_comes_first_as_false_alarms(seed, classes):
    world = World(seed, 0.5, classes)
    planted = world.add("planted", 0.03)
    world.predicted[planted] = 0
    first = world.search()[0]
    assert (world.names[first.slice][1], first.fault) == ("planted", Fault(predicted=0))
    assert first.errors == first.size == (planted & (world.truth != 0)).sum()


def test_a_word_that_is_never_flagged_is_told_as_misses():
    world = World(0)
    world.predicted[world.add("planted", 0.1)] = 1
    assert [weak.fault for weak in world.search()] == [Fault(truth=0)]


def test_one_broken_thread_does_not_excuse_itself():
    world = World(0, 0.5)
    world.predicted[world.threads == 7] = 1 - world.truth[world.threads == 7]
    assert world.found() == [7]


def test_slices_that_owe_their_errors_to_another_are_folded_into_it_and_a_second_fault_is_not():
    world = World(1)
    planted, second = world.add("planted", 0.1), world.add("second", 0.03)
    world.slices["word", "part"] = planted & (world.random.random(ROWS) < 0.7)
    world.slices["word", "wider"] = planted | (world.random.random(ROWS) < 0.1)
    world.predicted[planted | second] = 0
    assert world.found() == ["planted", "second"]
    assert {world.names[each][1] for each in world.search()[0].alike} == {"part", "wider"}


def test_a_model_that_is_always_right_or_always_wrong_has_no_weak_slice():
    world = World(0)
    for answers in (world.truth, 1 - world.truth):
        world.predicted = answers
        assert world.search() == []
