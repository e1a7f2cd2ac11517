"""A view is one way to count a text: the n-grams of one kind of unit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from modeling.methods.attribution.units import Units
from modeling.text.analysis import Text, ngram_keys

Bag = tuple[np.ndarray, np.ndarray]
"""The sorted keys of a text's n-grams, and how often it has each."""


@dataclass(frozen=True)
class View:
    name: str
    units: Callable[[Text], Units]
    shortest: int = 1
    longest: int = 1
    ending: str = ""
    """If given, only the n-grams that end in one of these characters count."""

    def bag(self, text: Text) -> Bag:
        table = self._table(self.units(text))
        keys, counts = np.unique(table[table > 0], return_counts=True)
        return keys, counts.astype(np.float32)

    def find(self, text: Text, keys: Sequence[int]) -> list[tuple[str, list[tuple[int, int]]]]:
        """How each of these n-grams of the text reads, and its places."""
        units, found = self.units(text), []
        table, spans = self._table(units), units.spans()
        for key in keys:
            firsts, more = (axis.tolist() for axis in np.nonzero(table == np.uint64(key)))
            name = "".join(units.names[firsts[0] : firsts[0] + more[0] + 1])
            found.append((name, [(spans[at][0], spans[at + more[0]][1]) for at in firsts]))
        return found

    def _table(self, units: Units) -> np.ndarray:
        keys = units.keys
        table = ngram_keys(keys, self.longest)
        table[:, : self.shortest - 1] = 0
        if self.ending:
            ends = np.isin(keys, [ord(each) for each in self.ending])
            for more in range(min(self.longest, len(keys))):
                table[: len(keys) - more, more][~ends[more:]] = 0
        return table


def tabulate(bags: Sequence[Bag], vocabulary: np.ndarray) -> csr_array:
    """Texts × the keys of `ngrams.learn_vocabulary`."""
    columns, values = [], []
    for keys, counts in bags:
        places = vocabulary.searchsorted(keys, side="right") - 1
        known = vocabulary[places] == keys
        columns.append(places[known].astype(np.int32))
        values.append(counts[known])
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    return csr_array((np.concatenate(values), np.concatenate(columns), starts), (len(bags), len(vocabulary)))
