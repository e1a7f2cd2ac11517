"""One attribution method, evaluated by the paper's protocol and then fitted for serving."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from annotation.messages import Message
from modeling.evaluation import climbing
from modeling.evaluation.climbing import Weights, best_climbs, pool
from modeling.evaluation.enough import FOLDS
from modeling.evaluation.experiment import Progress
from modeling.evaluation.splits import Example
from modeling.evaluation.trials import hold_out, try_lengths
from modeling.evaluation.works import build_sets, gather, too_little_text
from modeling.methods.attribution.attributor import Attributor
from modeling.methods.attribution.joining import LENGTHS, Joined, Work, choose_length, join, testable_authors
from modeling.text.analysis import Text


@dataclass(frozen=True, eq=False)
class Comparison:
    """The texts of one joining, and how far each is from the others."""

    texts: list[Joined]
    distances: np.ndarray
    """From a row's text to a column's. Features × these, until they are weighed."""

    @property
    def authors(self) -> np.ndarray:
        return np.array([text.author for text in self.texts])

    def weighed(self, weights: np.ndarray) -> "Comparison":
        """`weights` has one a feature, or a row of those for each text."""
        each = np.broadcast_to(weights, (len(self.texts), len(self.distances)))
        return Comparison(self.texts, np.einsum("tf,fto->to", each, self.distances))


@dataclass(frozen=True)
class Attribution:
    model: Attributor
    length: int
    comparisons: list[Comparison]
    weights: Weights | None
    notes: list[Message]


@threadpool_limits.wrap(limits=1)
def run_attribution(
    estimator: Attributor, examples: Iterable[Example], progress: Progress = lambda done, step: None
) -> Attribution:
    corpus = gather(examples, estimator.length)
    tested = corpus.test or corpus.training
    length = estimator.length or choose_length(tested)
    sets = build_sets(tested, length, estimator.seed, estimator.joinings)
    if not sets:
        raise too_little_text(length)
    notes = corpus.notes + _notes(estimator, tested, sets, length)
    compared = []
    for number, texts in enumerate(sets):
        progress(0.6 * number / len(sets), Message("Comparing the texts"))
        compared.append(compare(estimator, texts))

    weights = None
    if corpus.test:
        notes.append(Message("The figures come from the posts marked “test”. The model learnt the others."))
    if not estimator.climbs:
        comparisons = [each.weighed(np.ones(1)) for each in compared]
    else:
        progress(0.6, Message("Weighing the features"))
        if corpus.test:
            weights = _learn_weights(estimator, corpus.training, estimator.joinings)
            comparisons = [each.weighed(weights.mean) for each in compared]
        else:
            weights, comparisons = fit_weights(compared), with_held_out_weights(compared, estimator.seed)
            notes.append(Message("Each author was scored with weights fitted to other authors' texts."))

    progress(0.7, Message("Trying texts of several lengths"))
    trials = _trials(estimator, corpus.training)
    progress(0.85, Message("Learning every author's style"))
    model = _fit(estimator, corpus.training, weights)
    model.trials_ = trials
    if missing := len({work.author for work in corpus.training}) - len(model.classes_):
        notes.append(Message("Authors with too little text to be candidates: %(count)s.", {"count": missing}))
    return Attribution(model, length, comparisons, weights, notes)


def compare(estimator: Attributor, texts: list[Joined]) -> Comparison:
    return Comparison(texts, estimator.compare(text.text for text in texts))


def fit_weights(compared: Sequence[Comparison], without: Sequence[str] = ()) -> Weights:
    """The paper's table 2: the best climbs of every set, pooled. With nothing to climb on, equal weights."""
    climbs = []
    for each in compared:
        usable = np.flatnonzero(~np.isin(each.authors, without))[: climbing.MOST_TEXTS]
        if testable_authors(each.texts[at] for at in usable):
            climbs.append(best_climbs(each.distances[:, usable][:, :, usable], each.authors[usable]))
    features = len(compared[0].distances)
    return pool(climbs or [np.full((1, features), 1 / features)])


def with_held_out_weights(compared: Sequence[Comparison], seed: int) -> list[Comparison]:
    """Each text ranks all the others with weights that were fitted without any text of its author."""
    authors = np.random.default_rng(seed).permutation(np.unique(np.hstack([c.authors for c in compared])))
    weights: dict[str, np.ndarray] = {}
    for fold in np.array_split(authors, min(FOLDS, len(authors))):
        weights |= dict.fromkeys(fold.tolist(), fit_weights(compared, fold.tolist()).mean)
    return [each.weighed(np.array([weights[text.author] for text in each.texts])) for each in compared]


def _learn_weights(estimator: Attributor, works: Sequence[Work], joinings: int) -> Weights:
    length = estimator.length or choose_length(works)
    sets = build_sets(works, length, estimator.seed, joinings, climbing.MOST_TEXTS)
    if not sets:
        return pool([estimator.weights_[None]])
    return fit_weights([compare(estimator, texts) for texts in sets])


def _fit(estimator: Attributor, works: Sequence[Work], weights: Weights | None) -> Attributor:
    model = clone(estimator)
    if weights:
        model.weights_ = weights.mean
    return model.fit([Text(work.text) for work in works], [work.author for work in works])


def _trials(estimator: Attributor, works: Sequence[Work]) -> list[dict[str, Any]]:
    kept, held = hold_out(works, estimator.seed)
    weights = _learn_weights(estimator, kept, joinings=1) if estimator.climbs else None
    return try_lengths(_fit(estimator, kept, weights), held, estimator.seed)


def _notes(
    estimator: Attributor, works: Sequence[Work], sets: Sequence[list[Joined]], length: int
) -> list[Message]:
    notes = []
    if not estimator.length and length < LENGTHS[0]:
        notes.append(
            Message(
                "Too few authors fill two texts of 30,000 characters, so texts have %(length)s.",
                {"length": length},
            )
        )
    if len(sets) < estimator.joinings:
        dropped = estimator.joinings - len(sets)
        notes.append(Message("Joinings left out for having too few texts: %(count)s.", {"count": dropped}))
    present = {text.author for texts in sets for text in texts}
    if lone := len(present - {author for texts in sets for author in testable_authors(texts)}):
        notes.append(
            Message("Authors with one text, which is only a distractor: %(count)s.", {"count": lone})
        )
    absent = [work for work in works if work.author not in present]
    unsampled = {text.author for text in join(absent, length, [estimator.seed], most=1)}
    if short := len({work.author for work in absent} - unsampled):
        notes.append(Message("Authors not tested for want of one full text: %(count)s.", {"count": short}))
    if unsampled:
        notes.append(
            Message(
                "A random sample of the authors was tested, to bound the run's size. Left out: %(count)s.",
                {"count": len(unsampled)},
            )
        )
    return notes
