from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.methods.bayes.counting import members
from modeling.methods.bayes.index import build_index

WORDS = st.sets(st.integers(1, 9))
CORPUS = st.lists(st.tuples(WORDS, st.integers(0, 2), st.booleans()), min_size=1, max_size=25)


def keys(words):
    return np.array(sorted(words), np.uint64)


def tally(rows, words, size, leave_out=False):
    """The rows are (words, class, left out), in order of class."""
    index = build_index([keys(row[0]) for row in rows], np.array([row[1] for row in rows]))
    return index.tally(keys(words), size, np.array([row[2] for row in rows]) if leave_out else None)


def listed(found):
    combined = found.keys[members(found.numbers, len(found.keys), found.size)].T.tolist()
    return {
        (tuple(sorted(words)), label): count
        for label, counts in enumerate(found.counts.tolist())
        for words, count in zip(combined, counts, strict=True)
        if count
    }


def brute_force(rows, words, size):
    """The paper's database of every combination of every post, then a look-up."""
    stored = Counter((each, row[1]) for row in rows for each in combinations(sorted(row[0]), size))
    return {entry: count for entry, count in stored.items() if words.issuperset(entry[0])}


@pytest.mark.parametrize("size", [1, 2, 3])
@given(rows=CORPUS, words=st.sets(st.integers(1, 11)), leave_out=st.booleans())
def test_the_counts_are_those_of_the_largest_combinations_that_brute_force_finds(
    size, rows, words, leave_out
):
    rows.sort(key=lambda row: row[1])
    kept = [row for row in rows if not (leave_out and row[2])]
    expected = next(filter(None, (brute_force(kept, words, each) for each in range(size, 0, -1))), {})
    found = tally(rows, words, size, leave_out)
    assert listed(found) == expected
    assert Counter(dict(enumerate(found.posts))) == Counter(row[1] for row in kept)


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("length", [63, 64, 65, 129, 300])
def test_long_posts_are_counted_exactly(size, length):
    chance = np.random.default_rng(length)
    rows = [(set((chance.choice(length, 15) + 1).tolist()), row // 40) for row in range(80)]
    rows += [({word}, 1) for word in range(1, length + 1)]
    words = set(range(1, length + 1))
    assert listed(tally(rows, words, size)) == brute_force(rows, words, size)


def test_a_post_of_300_words_has_all_the_combinations_that_the_paper_reckons():
    words, n = set(range(1, 301)), 300
    assert tally([(words, 0)], words, 2).counts.sum() == n * (n - 1) // 2
    assert tally([(words, 0)], words, 3).counts.sum(dtype=int) == n * (n - 1) * (n - 2) // 6


def test_past_300_words_the_most_telling_are_combined():
    padding, telling = set(range(1, 2001)), {3001, 3002}
    found = tally([(padding | telling, 0), (padding, 1)], padding | telling, 2)
    assert len(found.numbers) == comb(300, 2)
    assert listed(found)[(3001, 3002), 0] == 1
