from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.ensemble import RandomForestClassifier

from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import Case, Sample
from modeling.methods.verification.habits import count_habits, habits
from modeling.methods.verification.indexed import Indexed
from modeling.methods.verification.verifier import Scores, Verifier, best_threshold, weightiest
from modeling.text.analysis import Text

_BATCH = 500
# Up to this many cells the training cases are made dense, which trains several times as fast.
_DENSE = 200_000_000


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(Verifier):
    """The thesis's models R and B: a random forest on a case's vector (sections 3.3.3 to 3.3.6).

    With r the mean of the reference texts' vectors and q the questioned text's, a case is r − q (`dif`),
    r + q (`sum`) or r followed by q (`con`). Model B moves the threshold to the best F on the dev cases.
    Unlike the thesis, the features seen only once are counted on the training side alone, and each
    rotation keeps its own threshold, since the mean of five would rest on other rotations' data.
    """

    combination: ClassVar[str]
    biased: ClassVar[bool]

    tf_idf: bool = False
    trees: int = 100

    def prepare(self, texts: Sequence[Text]) -> None:
        for text in texts:
            count_habits(text)

    def fit(self, training: Sample, dev: Sample) -> Self:
        cases = Indexed.of(training.cases)
        totals: Counter[str] = Counter()
        for text in cases.texts:
            totals.update(dict(zip(*count_habits(text)[:2], strict=True)))
        self.features_ = np.array(sorted(name for name, count in totals.items() if count > 1) or [""])
        self.idf_ = np.ones(len(self.features_), np.float32)
        if self.tf_idf:
            self._learn_idf(training.authors or [(text,) for text in cases.texts])
        vectors = self.case_vectors(cases)
        forest = RandomForestClassifier(self.trees, random_state=self.seed)
        self._keep(
            forest.fit(vectors.toarray() if np.prod(vectors.shape) <= _DENSE else vectors, training.different)
        )
        self.prior_ = float(training.different.mean())
        self.threshold_ = 0.5
        if self.biased and dev.cases:
            self.threshold_ = best_threshold(self.score(dev.cases).different, dev.different)
        return self

    def score(self, cases: Sequence[Case]) -> Scores:
        shares = np.concatenate([self.shares_[path[-1]].mean(axis=1) for path in self._paths(cases)])
        thresholds = np.full(len(shares), self.threshold_)
        return Scores(shares, shares, thresholds, thresholds)

    def explain(self, cases: Sequence[Case]) -> list[list[Evidence]]:
        """A feature's weight is how far the splits on it moved the score, on the mean over the trees."""
        paths = (each for path in self._paths(cases) for each in path.swapaxes(0, 1))
        return [self._explain(case.questioned, path) for case, path in zip(cases, paths, strict=True)]

    def vectors(self, texts: Sequence[Text]) -> csr_array:
        """Texts × `features_`, in per cent."""
        columns = {name: column for column, name in enumerate(self.features_.tolist())}
        found, values = [], []
        for text in texts:
            names, counts, totals = count_habits(text)
            own = np.array([columns.get(name, -1) for name in names], np.int32)
            found.append(own[own >= 0])
            rates = 100 * np.divide(counts, totals)[own >= 0]
            weighted = rates * self.idf_[found[-1]]
            # Scaling a column moves no split of a tree. IDF tells only because each text keeps its total.
            values.append((weighted * (rates.sum() / (weighted.sum() or 1))).astype(np.float32))
        starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
        return csr_array((np.concatenate(values), np.concatenate(found), starts), (len(texts), len(columns)))

    def _learn_idf(self, authors: Sequence[Sequence[Text]]) -> None:
        """Section 5.2: a feature weighs more the fewer authors use it."""
        users = Counter(name for texts in authors for name in {n for t in texts for n in count_habits(t)[0]})
        counts = np.array([users[name] for name in self.features_.tolist()])
        self.idf_ = (np.log((1 + len(authors)) / (1 + counts)) + 1).astype(np.float32)

    def case_vectors(self, cases: Indexed) -> csr_array:
        vectors = self.vectors(cases.texts)
        references, questioned = cases.references @ vectors, vectors[cases.questioned]
        if self.combination == "con":
            return hstack([references, questioned], format="csr")
        return references - questioned if self.combination == "dif" else references + questioned

    def _keep(self, forest: RandomForestClassifier) -> None:
        """All the trees' nodes, end to end. A leaf is its own child."""
        trees = [each.tree_ for each in forest.estimators_]
        self.roots_ = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = []
        for root, tree in zip(self.roots_, trees, strict=True):
            own = np.column_stack([tree.children_left, tree.children_right])
            children.append(root + np.where(own < 0, np.arange(len(own))[:, None], own))
        self.children_ = np.concatenate(children).astype(np.int32)
        self.columns_ = np.concatenate([tree.feature.clip(0) for tree in trees]).astype(np.int32)
        self.cuts_ = np.concatenate([tree.threshold for tree in trees])
        self.shares_ = np.concatenate([tree.value[:, 0, 1] for tree in trees])

    def _paths(self, cases: Sequence[Case]) -> Iterator[np.ndarray]:
        """For each batch, the nodes passed: depth × cases × trees."""
        for start in range(0, len(cases), _BATCH):
            vectors = self.case_vectors(Indexed.of(cases[start : start + _BATCH])).toarray()
            path = [np.tile(self.roots_, (len(vectors), 1))]
            while len(path) < 2 or (path[-1] != path[-2]).any():
                nodes = path[-1]
                right = np.take_along_axis(vectors, self.columns_[nodes], axis=1) > self.cuts_[nodes]
                path.append(self.children_[nodes, right.astype(int)])
            yield np.array(path)

    def _explain(self, text: Text, path: np.ndarray) -> list[Evidence]:
        moves = np.diff(self.shares_[path], axis=0) / len(self.roots_)
        weights = np.bincount(self.columns_[path[:-1]].ravel() % len(self.features_), moves.ravel())
        chosen = {
            tuple(self.features_[each].item().split(" ")): weights[each] for each in weightiest(weights)
        }
        words: dict[tuple[str, ...], set[int]] = {key: set() for key in chosen}
        for habit in habits(text.words):
            words.get(habit[:2], set()).update(habit.words)
        return [
            Evidence(key[1], key[0], float(weight), tuple(text.spans[at] for at in sorted(words[key])))
            for key, weight in chosen.items()
        ]


class RDif(Forest):
    combination, biased = "dif", False


class RSum(Forest):
    combination, biased = "sum", False


class RCon(Forest):
    combination, biased = "con", False


class BDif(Forest):
    combination, biased = "dif", True


class BSum(Forest):
    combination, biased = "sum", True


class BCon(Forest):
    combination, biased = "con", True
