"""Cosine Delta over six views of a text.

In each view a text is log(1 + count) of the commonest n-grams, scaled to length 1. Each n-gram is centred,
and divided by a power of its standard deviation: Delta's full z-score lets rare topic words decide.
Texts of a set are then compared through `neighbours`; a new text is compared with each author's mean.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from modeling.methods.attribution import units
from modeling.methods.attribution.attributor import Attributor
from modeling.methods.attribution.joining import Work, by_author
from modeling.methods.attribution.neighbours import neighbour_distances
from modeling.methods.attribution.views import Bag, View, tabulate
from modeling.methods.ngrams import learn_vocabulary
from modeling.text.analysis import Text

_VIEWS = {
    View("characters", units.characters, longest=3): 2,
    View("words", units.words, longest=2): 2,
    View("masked-words", units.masked_words, longest=3): 2,
    View("masked-characters", units.masked_characters, longest=4): 1,
    View("punctuation", units.masked_characters, longest=3, ending="、。！？」，．,.!?\n"): 1,
    View("word-classes", units.word_classes, longest=3): 1,
}
_NGRAMS = 30_000
_POWER = 0.7
_PIECE = 1000
_MOST_PIECES = 120
_ALL_PIECES = 6000
_TINY = 1e-9

Space = dict[str, np.ndarray]


class Auto(Attributor):
    views = tuple(_VIEWS)

    def compare(self, texts: Iterable[str]) -> np.ndarray:
        fused = []
        for bags, weight in zip(self._bags(texts), _VIEWS.values(), strict=True):
            space, rows = _learn_space(bags)
            cosines = _cosines(space, rows, _profiles(space, rows))
            fused.append(weight * cosines / (cosines[~np.eye(len(bags), dtype=bool)].std() + _TINY))
        return neighbour_distances(np.sum(fused, axis=0))[None]

    def fit(self, texts: Sequence[Text], labels: Any) -> Self:
        works = by_author(Work(str(label), text.original) for text, label in zip(texts, labels, strict=True))
        self.classes_ = np.array(sorted(works))
        most = int(np.clip(_ALL_PIECES // len(works), 2, _MOST_PIECES))
        pieces = [_pieces(works[author], most) for author in self.classes_]
        sizes = np.array([len(own) for own in pieces])
        means = csr_array((np.repeat(1 / sizes, sizes), np.arange(sizes.sum()), np.cumsum([0, *sizes])))
        self.spaces_ = []
        for bags, weight in zip(self._bags(p for own in pieces for p in own), _VIEWS.values(), strict=True):
            space, rows = _learn_space(bags)
            space |= _profiles(space, means.astype(np.float32) @ rows)
            spread = _cosines(space, rows[:: 1 + len(bags) // 200], space).std()
            self.spaces_.append(
                space | {"weight": np.array(weight / (spread + _TINY) / sum(_VIEWS.values()))}
            )
        return self

    def closeness(self, texts: Sequence[Text]) -> np.ndarray:
        total = np.zeros((len(texts), len(self.classes_)))
        for view, space in zip(self.views, self.spaces_, strict=True):
            rows = _rows([view.bag(text) for text in texts], space["vocabulary"])
            total += space["weight"] * _cosines(space, rows, space)
        return total

    def gains(self, text: Text, author: int) -> Iterator[tuple[View, np.ndarray, np.ndarray]]:
        """An n-gram's term of the cosine, where both the text and the author use it more than most."""
        for view, space in zip(self.views, self.spaces_, strict=True):
            row = _rows([view.bag(text)], space["vocabulary"])
            mean, scale = space["mean"][row.indices], space["scale"][row.indices]
            theirs = _matrix(space)[:, row.indices][[author]].toarray()[0]
            terms = (row.data - mean).clip(min=0) * (theirs - mean) * scale
            lengths = _lengths(space, row)[0] * space["lengths"][author]
            yield view, space["vocabulary"][row.indices], space["weight"] * terms / lengths


def _pieces(works: Sequence[Work], most: int) -> list[str]:
    """About as long as a pasted text, and spread over all that the author wrote."""
    whole = "\n".join(work.text for work in works)
    count = max(1, round(len(whole) / _PIECE))
    size = -(-len(whole) // count)
    return [
        whole[at * size : (at + 1) * size] for at in np.linspace(0, count - 1, min(count, most), dtype=int)
    ]


def _rows(bags: Sequence[Bag], vocabulary: np.ndarray) -> csr_array:
    rows = tabulate(bags, vocabulary)
    rows.data = np.log1p(rows.data)
    rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
    return rows


def _learn_space(bags: Sequence[Bag]) -> tuple[Space, csr_array]:
    vocabulary = learn_vocabulary([keys for keys, _ in bags], min_count=2, limit=_NGRAMS)
    rows = _rows(bags, vocabulary)
    mean = np.bincount(rows.indices, rows.data, len(vocabulary)) / len(bags)
    variance = np.bincount(rows.indices, rows.data.astype(float) ** 2, len(vocabulary)) / len(bags) - mean**2
    scale = np.where(variance > _TINY, variance.clip(min=_TINY) ** -_POWER, 0)
    return {"vocabulary": vocabulary, "mean": mean, "scale": scale}, rows


# Centring would fill the matrices, so the products below are expanded around the sparse rows instead.


def _profiles(space: Space, rows: csr_array) -> Space:
    columns = rows.tocsc()
    return {
        "data": columns.data,
        "indices": columns.indices.astype(np.int32),
        "starts": columns.indptr.astype(np.int32),
        "lengths": _lengths(space, rows),
        "offsets": _offsets(space, rows),
    }


def _matrix(profiles: Space) -> csr_array:
    """Profiles × n-grams."""
    shape = (len(profiles["starts"]) - 1, len(profiles["lengths"]))
    return csr_array((profiles["data"], profiles["indices"], profiles["starts"]), shape).T


def _offsets(space: Space, rows: csr_array) -> np.ndarray:
    weighed = space["mean"] * space["scale"]
    return rows @ weighed - space["mean"] @ weighed / 2


def _lengths(space: Space, rows: csr_array) -> np.ndarray:
    squares = rows.astype(float).power(2) @ space["scale"] - 2 * _offsets(space, rows)
    return np.sqrt(squares.clip(min=_TINY))


def _cosines(space: Space, rows: csr_array, profiles: Space) -> np.ndarray:
    weighed = rows.copy()
    weighed.data *= space["scale"][rows.indices]
    products = (
        (weighed @ _matrix(profiles).T).toarray() - _offsets(space, rows)[:, None] - profiles["offsets"]
    )
    return products / np.outer(_lengths(space, rows), profiles["lengths"])
