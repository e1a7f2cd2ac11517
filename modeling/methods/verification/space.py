"""A space of texts in which what varies within an author counts for less.

That is topic, genre and spelling. Damping it is the within-class covariance normalisation of speaker
verification (Hatch et al. 2006). With C the training texts less their authors' means, the product of two
centred texts x and y becomes x·y − (Cx)ᵀ (CCᵀ + λI)⁻¹ (Cy). So only products with the training texts are
needed, and no matrix is as wide as the vocabulary.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array

from modeling.methods.verification.indexed import runs

RIDGE = 0.15
_TINY = np.float32(1e-6)


@dataclass(frozen=True, eq=False)
class Space:
    sizes: np.ndarray
    """How many of the training texts, which are in order, each author of the cohort wrote."""
    to_centre: np.ndarray
    """Each training text's product with the mean of the authors."""
    inverse: np.ndarray
    cohort: np.ndarray
    """`Placed.shares` of each author's mean."""
    cohort_lengths: np.ndarray

    @classmethod
    def learn(cls, products: np.ndarray, sizes: np.ndarray) -> Self:
        """`products` are those of the training texts with each other."""
        by_author = runs(sizes)
        centre = by_author.mean(axis=0).astype(np.float32)
        within = _within(_within(products, by_author).T, by_author)
        within[np.diag_indices_from(within)] += RIDGE
        inverse = cho_solve(cho_factor(within), np.eye(len(within), dtype=np.float32))
        authors = by_author @ products - centre @ products
        deviations = _within(authors, by_author)
        shares = deviations @ inverse
        squares = np.diag(by_author @ authors.T) - authors @ centre - (shares * deviations).sum(axis=1)
        return cls(sizes, centre @ products, inverse, shares, np.sqrt(squares.clip(_TINY)))

    def place(self, products: np.ndarray) -> "Placed":
        """Of some texts, from their products with the training texts and then with each other."""
        products, among = np.hsplit(products, [len(self.inverse)])
        by_author = runs(self.sizes)
        own = products @ self.centre
        centred = products - self.to_centre
        deviations = _within(centred, by_author)
        shares = deviations @ self.inverse
        return Placed(
            self,
            among - own - own[:, None] + self.to_centre @ self.centre - shares @ deviations.T,
            (by_author @ centred.T).T - (centred @ self.centre)[:, None] - deviations @ self.cohort.T,
            shares,
        )

    @property
    def centre(self) -> np.ndarray:
        """Each training text's share in the mean of the authors."""
        return np.repeat(1 / self.sizes / len(self.sizes), self.sizes).astype(np.float32)

    def texts_of(self, author: int) -> slice:
        return slice(self.sizes[:author].sum(), self.sizes[: author + 1].sum())


@dataclass(frozen=True, eq=False)
class Placed:
    space: Space
    among: np.ndarray
    to_cohort: np.ndarray
    shares: np.ndarray
    """Texts × training texts: how much of each row of C the damping takes off."""

    def cosines(self, texts: np.ndarray, without: int) -> tuple[np.ndarray, np.ndarray]:
        """Of those texts with each other and with the cohort, had one author's texts damped nothing.

        The served model has learnt from most of a project's accounts. It would take whatever is in one, an
        impostor's post too, for that author's own variety.
        """
        own = self.space.texts_of(without)
        back = self._given_back(texts, own)
        among = self.among[np.ix_(texts, texts)] + back @ self.shares[texts, own].T
        to_cohort = self.to_cohort[texts] + back @ self.space.cohort[:, own].T
        lengths = np.sqrt(np.diag(among).clip(_TINY))[:, None]
        return among / lengths / lengths.T, to_cohort / lengths / self.space.cohort_lengths

    def damping(self, without: int) -> tuple[np.ndarray, np.ndarray]:
        """How much of each training text is taken off each text, centre included, and the lengths left."""
        own = self.space.texts_of(without)
        back = self._given_back(np.arange(len(self.shares)), own)
        shares = _within(self.shares - back @ self.space.inverse[own], runs(self.space.sizes))
        squares = np.diag(self.among) + (back * self.shares[:, own]).sum(axis=1)
        return shares + self.space.centre, np.sqrt(squares.clip(_TINY))

    def _given_back(self, texts: np.ndarray, own: slice) -> np.ndarray:
        """Striking rows and columns off a matrix changes its inverse by a term of that rank."""
        return self.shares[texts, own] @ np.linalg.inv(self.space.inverse[own, own])


def _within(rows: np.ndarray, by_author: csr_array) -> np.ndarray:
    """Each column, which stands for a training text, less the mean of its author's."""
    sizes = np.diff(by_author.indptr)
    means = np.add.reduceat(rows, by_author.indptr[:-1], axis=1) / sizes.astype(np.float32)
    return rows - np.repeat(means, sizes, axis=1)
