"""Yoshida, Nobesawa, Hiraishi and Saito, “Effective features of authorship identification”.

For each of ten features, D(P, Q) is the mean of |log P(x) / Q(x)| over the items x that both texts have
(equation 2), and the ten are added up with weights (equation 3) that `evaluation.climbing` finds.

Departures: MeCab with IPAdic stands in for ChaSen; a half-width word counts by its letters; two texts that
share no item of a feature are as far apart as that feature's farthest pair.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from modeling.methods.attribution import units
from modeling.methods.attribution.attributor import Attributor
from modeling.methods.attribution.joining import Work, choose_length, join
from modeling.methods.attribution.views import Bag, View, tabulate
from modeling.methods.ngrams import learn_vocabulary
from modeling.text.analysis import Text

_NO_LIMIT = 2**31

Index = dict[str, np.ndarray]
"""For each item, the texts that have it and its log probability in each."""


class WeightedFeatures(Attributor):
    views = (
        View("3-grams", units.printed_characters, 3, 3),
        View("word-3-grams", units.words, 3, 3),
        View("before-comma", units.characters_before_commas),
        View("hiragana-rows", units.hiragana_rows),
        View("parts-of-speech", units.parts_of_speech),
        View("first-part-of-speech", units.first_parts_of_speech),
        View("last-part-of-speech", units.last_parts_of_speech),
        View("sentence-length", units.per_sentence(re.compile(r"\S"))),
        View("sentence-kanji", units.per_sentence(units.KANJI)),
        View("sentence-commas", units.per_sentence(units.COMMA)),
    )
    climbs = True
    weights_ = np.full(len(views), 1 / len(views))

    def compare(self, texts: Iterable[str]) -> np.ndarray:
        each = []
        for bags in self._bags(texts):
            index = _index(bags, min_count=2)
            distances = np.array([_dissimilarities(index, bag, len(bags)) for bag in bags])
            np.fill_diagonal(distances, 0)
            each.append(_or_farthest(distances))
        return np.array(each, np.float32)

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        """An author who cannot fill a text is no candidate: the measure favours short texts."""
        works = [Work(str(label), text.original) for text, label in zip(texts, labels, strict=True)]
        joined = join(works, self.length or choose_length(works), [self.seed])
        self.classes_, self.authors_ = np.unique([text.author for text in joined], return_inverse=True)
        self.indexes_ = [_index(bags, min_count=1) for bags in self._bags(text.text for text in joined)]
        return self

    def closeness(self, texts: Sequence[Text]) -> np.ndarray:
        """Minus the dissimilarity of the author's nearest text."""
        nearest = np.full((len(texts), len(self.classes_)), np.inf)
        for row, text in zip(nearest, texts, strict=True):
            np.minimum.at(row, self.authors_, self._distances(text))
        return -nearest

    def gains(self, text: Text, author: int) -> Iterator[tuple[View, np.ndarray, np.ndarray]]:
        """How much better an item's rate agrees with the author's nearest text than with the usual text."""
        nearest = np.where(self.authors_ == author, self._distances(text), np.inf).argmin()
        for view, index, weight in zip(self.views, self.indexes_, self.weights_, strict=True):
            items, texts, gaps = _gaps(index, view.bag(text), len(self.authors_))
            usual = np.bincount(items, gaps) / np.bincount(items).clip(min=1)
            own = texts == nearest
            yield view, index["vocabulary"][items[own]], weight * (usual[items[own]] - gaps[own]) / own.sum()

    def _distances(self, text: Text) -> np.ndarray:
        each = [
            _or_farthest(_dissimilarities(index, view.bag(text), len(self.authors_)))
            for view, index in zip(self.views, self.indexes_, strict=True)
        ]
        return self.weights_ @ np.array(each)


def _log_probabilities(bag: Bag) -> Bag:
    keys, counts = bag
    return keys, np.log(counts / counts.sum())


def _index(bags: Sequence[Bag], min_count: int) -> Index:
    vocabulary = learn_vocabulary([keys for keys, _ in bags], min_count, _NO_LIMIT)
    columns = tabulate([_log_probabilities(bag) for bag in bags], vocabulary).tocsc()
    return {
        "vocabulary": vocabulary,
        "logs": columns.data,
        "texts": columns.indices,
        "starts": columns.indptr,
    }


def _gaps(index: Index, bag: Bag, texts: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each item that the bag shares with a text, that text, and |log P / Q|."""
    own = tabulate([_log_probabilities(bag)], index["vocabulary"])
    shared = csr_array((index["logs"], index["texts"], index["starts"]), (own.shape[1], texts))[own.indices]
    sizes = np.diff(shared.indptr)
    return np.repeat(own.indices, sizes), shared.indices, np.abs(shared.data - np.repeat(own.data, sizes))


def _dissimilarities(index: Index, bag: Bag, texts: int) -> np.ndarray:
    """NaN where nothing is shared."""
    _, others, gaps = _gaps(index, bag, texts)
    with np.errstate(invalid="ignore"):
        return np.bincount(others, gaps, texts) / np.bincount(others, minlength=texts)


def _or_farthest(distances: np.ndarray) -> np.ndarray:
    return np.nan_to_num(distances, nan=np.nanmax(distances, initial=0))
