"""What the Bayesian filters share: counting, one label against the rest, and a tuned decision point."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from math import comb
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from modeling.methods.bayes.content import content_keys
from modeling.methods.bayes.counting import members
from modeling.methods.bayes.decision import fit_decision, logits
from modeling.methods.bayes.formulas import Sides
from modeling.methods.bayes.index import MAX_WORDS, Index, Tally, build_index
from modeling.methods.classifier import Classifier, Reason, weightiest_words
from modeling.text.analysis import Text

# The decision point is tuned on so many rows, or on fewer if they have more than so many pairs of words.
_TUNING_ROWS = 2000
_TUNING_PAIRS = 1_000_000
_LEAST_TUNING_ROWS_A_LABEL = 10
# Counts are exact up to here.
_MOST_POSTS = 2**24


class Filter(Classifier):
    seed: int
    words: int = 1
    """How many words make a combination."""

    @abstractmethod
    def _weigh(self, sides: Sides) -> np.ndarray:
        """Each combination's part of the label's log-odds."""

    def _scale(self, tally: Tally) -> float:
        """What to divide the log-odds by, to make long and short texts comparable."""
        return 1

    def prepare(self, texts: Sequence[Text]) -> None:
        for text in texts:
            content_keys(text)

    def fit(
        self,
        texts: Sequence[Text],
        labels: Any,
        groups: np.ndarray | None = None,
        progress: Callable[[float], None] = lambda done: None,
    ) -> Self:
        self.classes_, classes = np.unique(labels, return_inverse=True)
        order = np.argsort(classes, kind="stable")
        posts, classes = [content_keys(texts[row]) for row in order], classes[order]
        index = build_index(posts, classes)
        sample = self._sample(posts, index.bounds)
        threads = order if groups is None else np.asarray(groups)[order]
        fingerprints = np.array([keys.sum() for keys in posts])
        evidence = []
        for number, row in enumerate(sample):
            progress(number / len(sample))
            # A row is scored as a new post would be: without its copies, and without its thread unless
            # that leaves nothing of its label.
            left_out = fingerprints == fingerprints[row]
            thread = threads == threads[row]
            if not thread[slice(*index.bounds[classes[row] :][:2])].all():
                left_out |= thread
            evidence.append(self._evidence(index.tally(posts[row], self.words, left_out)))
        self.slopes_, self.offsets_ = fit_decision(np.array(evidence), classes[sample], np.diff(index.bounds))
        # Single words need only their counts.
        self.index_ = tuple(index if self.words > 1 else index._replace(rows=np.zeros(0, np.int32)))
        return self

    def log_odds(self, texts: Sequence[Text]) -> np.ndarray:
        """Text × label: the filter's own figure for the label against the rest, before any tuning."""
        return np.array([self._log_odds(self._tally(text)) for text in texts])

    def predict_proba(self, texts: Sequence[Text]) -> np.ndarray:
        posts = np.diff(Index(*self.index_).bounds)
        evidence = np.array([self._evidence(self._tally(text)) for text in texts]).reshape(-1, len(posts))
        return softmax(logits(evidence, self.slopes_, self.offsets_, posts), axis=1)

    def explain(self, texts: Sequence[Text], labels: Any) -> list[list[Reason]]:
        towards = self.classes_.searchsorted(labels)
        shares = [self._word_shares(text, label) for text, label in zip(texts, towards, strict=True)]
        return weightiest_words(texts, np.array([share for each in shares for share in each]))

    def vet(self) -> None:
        if self.words not in (1, 2, 3) or not 0 < Index(*self.index_).bounds[-1] <= _MOST_POSTS:
            raise ValueError("scoring would take too much memory")

    def _tally(self, text: Text) -> Tally:
        return Index(*self.index_).tally(content_keys(text), self.words)

    def _log_odds(self, tally: Tally) -> np.ndarray:
        if not len(tally.numbers):
            return np.zeros(len(tally.posts))
        return np.array([self._weigh(tally.against_rest(label)).sum() for label in range(len(tally.posts))])

    def _evidence(self, tally: Tally) -> np.ndarray:
        return self._log_odds(tally) / self._scale(tally)

    def _word_shares(self, text: Text, label: int) -> list[float]:
        """A combination's weight is split among its words. A repeated word takes it at its first place."""
        tally, shares = self._tally(text), {}
        if len(tally.numbers):
            weights = self._weigh(tally.against_rest(label)) * self.slopes_[label] / self._scale(tally)
            totals = sum(
                np.bincount(words, weights / tally.size, len(tally.keys))
                for words in members(tally.numbers, len(tally.keys), tally.size)
            )
            shares = dict(zip(tally.keys.tolist(), np.round(totals, 12).tolist(), strict=True))
        return [shares.pop(word.content_key, 0.0) for word in text.words]

    def _sample(self, posts: Sequence[np.ndarray], bounds: np.ndarray) -> np.ndarray:
        """Rows drawn from each class in turn, so that a rare one is all there."""
        sizes = np.diff(bounds)
        chance = np.random.default_rng(self.seed)
        turns = np.concatenate([chance.permutation(size) for size in sizes])
        rows = np.argsort(turns, kind="stable")[: max(_TUNING_ROWS, len(sizes))]
        work = np.cumsum([comb(min(len(posts[row]), MAX_WORDS), min(self.words, 2)) for row in rows])
        return rows[(work <= _TUNING_PAIRS) | (turns[rows] < _LEAST_TUNING_ROWS_A_LABEL)]
