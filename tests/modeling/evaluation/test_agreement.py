import warnings
from collections import Counter

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from modeling.evaluation.agreement import MAX_PAIRED_PEOPLE, Ratings

# Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011), part C. 0 is a missing label.
FOUR_OBSERVERS = [
    [1, 2, 3, 3, 2, 1, 4, 1, 2, 0, 0, 0],
    [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, 0, 3],
    [0, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, 0],
    [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, 0],
]
tables = arrays(
    int, st.tuples(st.integers(2, 5), st.integers(1, 14)), elements=st.integers(0, 3), fill=st.nothing()
)


def ratings(table):
    """From people × items."""
    people, items = np.nonzero(table)
    return Ratings(items * 7 + 100, people, np.asarray(table)[people, items])


def expected(function, *arguments, **options):
    """What another library gives, or None where it has no figure."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            value = function(*arguments, **options)
        except ValueError:
            return None
    return None if np.isnan(value) else pytest.approx(value, abs=1e-9)


def their_alpha(table):
    return expected(krippendorff.alpha, np.where(table, table, np.nan), level_of_measurement="nominal")


def noisy(random, items, people=4, right=0.8):
    truth = random.integers(1, 3, items)
    table = np.where(random.random((people, items)) < right, truth, 3 - truth)
    return table * (random.random(table.shape) < 0.7)


def test_alpha_is_that_of_krippendorffs_worked_example():
    found = ratings(FOUR_OBSERVERS).overall()
    assert round(found.alpha, 3) == 0.743
    assert (found.items, found.annotations, found.people, found.disputed) == (11, 40, 4, 3)


@given(tables)
def test_alpha_matches_the_library_overall_by_label_and_without_each_person(table):
    found = ratings(table)
    assert found.overall().alpha == their_alpha(table)
    for each in found.by_label():
        assert each.alpha == their_alpha(np.where(table, 1 + (table == each.label), 0))
    for each in found.by_person():
        assert each.alpha_without == their_alpha(np.delete(table, each.person, axis=0))


@given(tables)
def test_cohens_kappa_matches_scikit_learn_for_each_pair_and_each_person(table):
    def shared(one, other):
        return table[[one, other]][:, table[[one, other]].all(axis=0)]

    found, people = ratings(table), range(len(table))
    assert {(pair.first, pair.second): (pair.items, pair.kappa) for pair in found.by_pair()} == {
        (one, other): (shared(one, other).shape[1], expected(cohen_kappa_score, *shared(one, other)))
        for other in people
        for one in range(other)
        if shared(one, other).size
    }
    for each in found.by_person():
        own, others = np.hstack([shared(each.person, other) for other in people if other != each.person])
        assert each.kappa == expected(cohen_kappa_score, own, others)
        assert each.observed == pytest.approx((own == others).mean())


@pytest.mark.parametrize("seed", range(5))
def test_fleiss_kappa_matches_statsmodels_when_any_three_of_six_label_an_item(seed):
    random = np.random.default_rng(seed)
    three = random.choice([1, 2, 3], (80, 3), p=[0.7, 0.2, 0.1])
    table = random.permuted(np.hstack([three, 0 * three]), axis=1).T
    assert ratings(table).overall().fleiss_kappa == expected(fleiss_kappa, aggregate_raters(three)[0])


def test_fleiss_kappa_weighs_items_alike_whatever_their_number_of_labels():
    # Agreement is (1 + 1/3) / 2. The labels' shares are 2/3 and 1/3, so chance is 5/9.
    assert ratings([[1, 1, 2], [1, 2, 0], [0, 2, 0]]).overall().fleiss_kappa == pytest.approx(1 / 4)


def test_confusions_are_the_cells_of_krippendorffs_coincidence_matrix():
    found = ratings(FOUR_OBSERVERS).confusions(10)
    assert [(each.first, each.second, each.items) for each in found[:3]] == [(1, 2, 2), (2, 3, 2), (1, 3, 1)]
    assert [each.share for each in found] == pytest.approx(np.array([4, 4, 1, 1, 1, 1]) / 12)
    assert [each.observed for each in ratings(FOUR_OBSERVERS).by_label()] == pytest.approx(
        [7 / 9, 10 / 13, 8 / 10, 4 / 5, 1]
    )


def test_the_interval_holds_the_true_alpha_about_95_times_in_100():
    # Two people agree with chance 0.8² + 0.2², and by luck half the time.
    random, truth = np.random.default_rng(0), (0.68 - 0.5) / 0.5
    intervals = [ratings(noisy(random, 150)).overall().interval for _ in range(150)]
    assert 0.9 <= np.mean([low <= truth <= high for low, high in intervals]) < 0.995


def test_the_interval_narrows_with_the_root_of_the_items_also_when_they_are_drawn_in_blocks():
    random = np.random.default_rng(1)
    few, many = (np.ptp(ratings(noisy(random, items)).overall().interval) for items in (500, 50_000))
    assert few / many == pytest.approx(10, rel=0.2)


@pytest.mark.parametrize("table", [[[0, 0], [0, 0]], [[1, 0], [0, 2]], [[1, 1, 2], [1, 1, 0]]])
def test_without_overlap_or_with_one_label_there_is_no_figure(table):
    found = ratings(table)
    overall = found.overall()
    assert (overall.alpha, overall.interval, overall.fleiss_kappa, found.confusions(5)) == (
        None,
        None,
        None,
        [],
    )
    assert all(each.alpha is None and each.interval is None for each in found.by_label())
    assert all(each.kappa is None for each in (*found.by_person(), *found.by_pair()))


def test_of_a_crowd_only_the_busiest_are_paired():
    table = np.random.default_rng(0).integers(1, 3, (MAX_PAIRED_PEOPLE + 5, 10))
    table[:5, 3:] = 0
    found = ratings(table)
    paired = Counter(person for pair in found.by_pair() for person in (pair.first, pair.second))
    assert paired == dict.fromkeys(range(5, len(table)), MAX_PAIRED_PEOPLE - 1)
    assert len(found.by_person()) == len(table)
