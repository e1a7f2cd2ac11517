"""One verification method, evaluated in five rotations and then fitted for serving."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from annotation.messages import Message
from modeling.evaluation.authors import Corpus, Post
from modeling.evaluation.case_results import NO_ITEM, NO_ROTATION, CaseResult, CaseResults
from modeling.evaluation.cases import ROTATIONS, Case, Sample, rotation, untested
from modeling.evaluation.experiment import Progress
from modeling.evaluation.fewer import Trial, Trials, counts_for, with_fewer
from modeling.evaluation.pair_splits import Pair, in_order, split_pairs, strangers
from modeling.methods.verification.verifier import Verifier
from modeling.text.analysis import Text

EXPLAINED = 100
"""How many of each model's errors keep their evidence."""
_READING_BATCH = 250
_READING_SHARE = 0.25


@dataclass(frozen=True)
class PairOutcome:
    model: Verifier
    results: CaseResults
    notes: list[Message]


@dataclass(frozen=True)
class Origin:
    """The posts that a case's texts were made of."""

    references: Sequence[tuple[Post, ...]]
    questioned: tuple[Post, ...]
    item_id: int = NO_ITEM

    @classmethod
    def of(cls, pair: Pair) -> "Origin":
        return cls([(post,) for post in pair.references], (pair.questioned,), pair.item_id)


def run_on_authors(
    estimator: Verifier,
    corpus: Corpus,
    pairs: Sequence[Pair] = (),
    progress: Progress = lambda done, step: None,
) -> PairOutcome:
    """The thesis's protocol. `pairs` are only scored, each by a model that has seen none of its authors."""
    batches = strangers(corpus, in_order(pairs), estimator.seed)
    read_texts(estimator, list(corpus.posts), progress)
    steps = Steps(estimator, progress, ROTATIONS + len(batches) + 1)
    rows, trials = [], []
    for number in range(ROTATIONS):
        sides = rotation(corpus.authors, number, estimator.seed)
        origins = [
            Origin([corpus.posts[text] for text in case.references], corpus.posts[case.questioned])
            for case in sides.test.cases
        ]
        model = steps.fit(sides.training, sides.dev, _testing(number))
        rows += results_on(model, sides.test, origins, number)
        trials += try_fewer(model, sides.test)
    for authors, batch in batches:
        model = steps.fit(*untested(authors, estimator.seed), Message("Scoring the project's pairs"))
        rows += results_on(model, sample_of(batch), list(map(Origin.of, batch)), NO_ROTATION)
    model = steps.fit(*untested(corpus.authors, estimator.seed), Message("Training the final model"))
    model.trials_ = vars(Trials.of(trials))

    notes = list(corpus.notes)
    if scored := sum(len(batch) for _, batch in batches):
        notes.append(
            Message(
                "The project's pairs were scored by models that had seen neither their authors nor their "
                "posts: %(scored)s of %(pairs)s. They are not part of the run's figures.",
                {"scored": scored, "pairs": len(pairs)},
            )
        )
    return PairOutcome(model, CaseResults.of(rows), notes)


def run_on_pairs(
    estimator: Verifier, pairs: Sequence[Pair], progress: Progress = lambda done, step: None
) -> PairOutcome:
    """For want of authors. A rotation trains on three fifths of the pairs, tunes on one and tests on one."""
    pairs = in_order(pairs)
    split, everything = split_pairs(pairs, estimator.seed), sample_of(pairs)
    texts = {text for case in everything.cases for text in (*case.references, case.questioned)}
    read_texts(estimator, list(texts), progress)

    def sample(rows: np.ndarray) -> Sample:
        return Sample([everything.cases[row] for row in rows], everything.different[rows])

    steps = Steps(estimator, progress, ROTATIONS + 1)
    rows, trials = [], []
    for number in range(ROTATIONS):
        training, dev, test = split.rotation(number)
        if len(test):
            model = steps.fit(sample(training), sample(dev), _testing(number))
            rows += results_on(model, sample(test), [Origin.of(pairs[row]) for row in test], number)
            trials += try_fewer(model, sample(test))
    model = steps.fit(sample(split.outside(0)), sample(split.within(0)), Message("Training the final model"))
    model.trials_ = vars(Trials.of(trials))
    used = Message(
        "There are too few authors with enough text, so the run was trained and tested on the project's "
        "%(pairs)s answered pairs. No post is on two sides of a split.",
        {"pairs": len(pairs)},
    )
    return PairOutcome(model, CaseResults.of(rows), [used, *split.notes])


@dataclass
class Steps:
    estimator: Verifier
    progress: Progress
    total: int
    done: int = 0

    def fit(self, training: Sample, dev: Sample, step: Message) -> Verifier:
        self.progress(_READING_SHARE + (1 - _READING_SHARE) * self.done / self.total, step)
        self.done += 1
        return clone(self.estimator).fit(training, dev)


def _testing(number: int) -> Message:
    return Message("Testing on fold %(fold)s of %(folds)s", {"fold": number + 1, "folds": ROTATIONS})


def read_texts(estimator: Verifier, texts: list[Text], progress: Progress) -> None:
    # As in `run_experiment`: the number of threads changes the last digits.
    threadpool_limits(1, user_api="blas")
    for start in range(0, len(texts), _READING_BATCH):
        progress(_READING_SHARE * start / len(texts), Message("Reading the texts"))
        estimator.prepare(texts[start : start + _READING_BATCH])


def sample_of(pairs: Sequence[Pair]) -> Sample:
    texts = {post.text: Text(post.text) for pair in pairs for post in pair.posts}
    cases = [
        Case(tuple(texts[post.text] for post in pair.references), texts[pair.questioned.text])
        for pair in pairs
    ]
    return Sample(cases, np.array([pair.different for pair in pairs]))


def try_fewer(model: Verifier, test: Sample) -> list[Trial]:
    sample = with_fewer(test, counts_for(test.cases)[:-1], model.seed)
    if not sample.cases:
        return []
    scores = model.score(sample.cases)
    answers = zip(sample.cases, sample.different, scores.different, scores.threshold, strict=True)
    return [
        (len(case.references), len(case.questioned.original), truth, score, threshold)
        for case, truth, score, threshold in answers
    ]


def results_on(model: Verifier, sample: Sample, origins: Sequence[Origin], number: int) -> list[CaseResult]:
    scores = model.score(sample.cases)
    rows = [
        CaseResult(
            questioned=tuple(post.id for post in origin.questioned),
            references=tuple(tuple(post.id for post in posts) for posts in origin.references),
            author=origin.references[0][0].author,
            questioned_author=origin.questioned[0].author,
            length=len(case.questioned.original),
            rotation=number,
            truth=truth,
            score=score,
            predicted=score > threshold,
            style_score=style,
            style_predicted=style > style_threshold,
            threshold=threshold,
            prior=model.prior_,
            item_id=origin.item_id,
        )
        for case, origin, truth, score, style, threshold, style_threshold in zip(
            sample.cases,
            origins,
            sample.different.tolist(),
            scores.different.tolist(),
            scores.by_style.tolist(),
            scores.threshold.tolist(),
            scores.style_threshold.tolist(),
            strict=True,
        )
    ]
    errors = [at for at, row in enumerate(rows) if row.predicted != row.truth]
    worst = sorted(errors, key=lambda at: -abs(rows[at].score - rows[at].truth))[:EXPLAINED]
    for at, evidence in zip(worst, model.explain([sample.cases[at] for at in worst]), strict=True):
        rows[at] = replace(rows[at], evidence=tuple(evidence))
    return rows
