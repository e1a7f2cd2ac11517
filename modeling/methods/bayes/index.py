"""The training posts as the filters keep them: for each word, the rows that hold it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from modeling.methods.bayes.counting import count_combinations
from modeling.methods.bayes.formulas import Sides, smoothed

MAX_WORDS = 300
"""Of a scored text, to combine: 4.5 million triples."""


@dataclass(frozen=True)
class Tally:
    """Those of a text's combinations that some training row holds."""

    keys: np.ndarray
    """The words that were combined."""
    size: int
    numbers: np.ndarray
    """With `keys` and `size`, what `counting.members` takes."""
    counts: np.ndarray
    """Class × combination."""
    posts: np.ndarray
    """The number of rows in each class."""
    possible: int
    """The number of the text's combinations, seen or not."""

    def against_rest(self, label: int) -> Sides:
        own, posts = self.counts[label].astype(float), int(self.posts[label])
        return Sides(own, self.counts.sum(axis=0) - own, posts, int(self.posts.sum()) - posts, self.possible)


class Index(NamedTuple):
    vocabulary: np.ndarray
    """The sorted keys."""
    counts: np.ndarray
    """Class × word: how many rows hold it."""
    bounds: np.ndarray
    """The first row of each class, and the end of the last."""
    starts: np.ndarray
    rows: np.ndarray
    """Those of word w run from `starts[w]` up to `starts[w + 1]`."""

    def tally(self, keys: np.ndarray, size: int, left_out: np.ndarray | None = None) -> Tally:
        """Takes fewer words at a time if no row holds `size` of them. `left_out` marks rows to ignore."""
        words = self._known(keys)
        posts = np.diff(self.bounds)
        if left_out is None:
            alone = self.counts[:, words]
        else:
            posts = posts - np.diff(left_out.nonzero()[0].searchsorted(self.bounds))
            holders = self._holders(words, left_out)
            alone = count_combinations(holders, self.bounds, 1)
        seen = np.flatnonzero(alone.any(axis=0))
        words, alone = words[seen], alone[:, seen]
        singles = Tally(self.vocabulary[words], 1, np.arange(len(words)), alone, posts, len(keys))
        if size == 1:
            return singles

        chosen = _most_telling(singles) if len(words) > MAX_WORDS else singles.numbers
        chosen = chosen[np.argsort(-alone.sum(axis=0)[chosen], kind="stable")]
        words = words[chosen]
        holders = self._holders(words, None) if left_out is None else [holders[at] for at in seen[chosen]]
        for at_a_time in range(size, 1, -1):
            counts = count_combinations(holders, self.bounds, at_a_time)
            seen = np.flatnonzero(counts.any(axis=0))
            if len(seen):
                possible = comb(min(len(keys), MAX_WORDS), at_a_time)
                return Tally(self.vocabulary[words], at_a_time, seen, counts[:, seen], posts, possible)
        return singles

    def _known(self, keys: np.ndarray) -> np.ndarray:
        places = self.vocabulary.searchsorted(keys)
        return places[self.vocabulary.searchsorted(keys, side="right") > places]

    def _holders(self, words: np.ndarray, left_out: np.ndarray | None) -> list[np.ndarray]:
        # NumPy would widen the rows anew each time that they serve as an index.
        holders = [self.rows[self.starts[word] : self.starts[word + 1]].astype(np.intp) for word in words]
        return holders if left_out is None else [rows[~left_out[rows]] for rows in holders]


def build_index(posts: Sequence[np.ndarray], classes: np.ndarray) -> Index:
    """Takes each post's distinct keys, with the posts in order of class."""
    keys = np.concatenate(posts)
    vocabulary = np.unique(keys)
    ends = np.cumsum([0, *map(len, posts)])
    by_post = csr_array(
        (np.ones(len(keys), bool), vocabulary.searchsorted(keys), ends), (len(posts), len(vocabulary))
    )
    bounds = classes.searchsorted(np.arange(classes[-1] + 2))
    words_by_class = np.split(by_post.indices, ends[bounds[1:-1]])
    counts = np.array([np.bincount(words, minlength=len(vocabulary)) for words in words_by_class], np.int32)
    by_word = by_post.tocsc()
    return Index(vocabulary, counts, bounds, by_word.indptr, by_word.indices.astype(np.int32))


def _most_telling(singles: Tally) -> np.ndarray:
    strength = np.abs([smoothed(singles.against_rest(label)) for label in range(len(singles.posts))])
    return np.argsort(-strength.max(axis=0), kind="stable")[:MAX_WORDS]
