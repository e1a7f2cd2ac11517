"""A verification method tested once, on locked authors or posts. The tested model is the served one."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from annotation.messages import Message, Refusal
from modeling.evaluation.authors import Corpus, bare
from modeling.evaluation.case_results import NO_ROTATION, CaseResults
from modeling.evaluation.cases import GROUPS, SAME_PER_DIFFERENT, draw_cases, untested
from modeling.evaluation.enough import FOLDS
from modeling.evaluation.experiment import Progress
from modeling.evaluation.fewer import Trials
from modeling.evaluation.pair_experiment import (
    Origin,
    PairOutcome,
    Steps,
    read_texts,
    results_on,
    sample_of,
    try_fewer,
)
from modeling.evaluation.pair_splits import Pair, in_order, split_pairs, strangers
from modeling.methods.verification.verifier import Verifier

FINAL = Message("Training the final model")


def on_locked_authors(
    estimator: Verifier, corpus: Corpus, pairs: Sequence[Pair], locked: Collection[int], progress: Progress
) -> PairOutcome:
    """`locked` has the ids of posts. `pairs` are only scored, as in `run_on_authors`."""
    tested = [texts for texts in corpus.authors if corpus.posts[texts[0]][0].id in locked]
    others = [texts for texts in corpus.authors if corpus.posts[texts[0]][0].id not in locked]
    if len(tested) < 2 or len(others) < GROUPS:
        raise Refusal(
            "Of the authors with enough text, %(locked)s are locked and %(others)s are not; a run needs 2 "
            "and %(needed)s. Import more posts, or unlock the test set and lock another share.",
            locked=len(tested),
            others=len(others),
            needed=GROUPS,
        )
    batches = strangers(replace(corpus, authors=others), in_order(pairs), estimator.seed)
    read_texts(estimator, list(corpus.posts), progress)
    steps = Steps(estimator, progress, len(batches) + 1)
    model = steps.fit(*untested(others, estimator.seed), FINAL)
    test = draw_cases(tested, np.random.default_rng(estimator.seed), SAME_PER_DIFFERENT)
    origins = [
        Origin([corpus.posts[text] for text in case.references], corpus.posts[case.questioned])
        for case in test.cases
    ]
    rows = results_on(model, test, origins, 0)
    model.trials_ = vars(Trials.of(try_fewer(model, test)))
    for authors, batch in batches:
        stranger = steps.fit(*untested(authors, estimator.seed), Message("Scoring the project's pairs"))
        rows += results_on(stranger, sample_of(batch), list(map(Origin.of, batch)), NO_ROTATION)
    note = Message(
        "The figures come from the %(locked)s locked authors. The model learnt from the other %(others)s.",
        {"locked": len(tested), "others": len(others)},
    )
    return PairOutcome(model, CaseResults.of(rows), [note, *corpus.notes])


def on_locked_pairs(
    estimator: Verifier,
    pairs: Sequence[Pair],
    locked: Collection[int],
    locked_texts: Collection[str],
    progress: Progress,
) -> PairOutcome:
    """Tests on the pairs whose posts are all locked, and trains on those with no locked post, nor a copy."""
    pairs, copies = in_order(pairs), set(map(bare, locked_texts))
    tested = [pair for pair in pairs if all(post.id in locked for post in pair.posts)]
    others = [pair for pair in pairs if not any(bare(post.text) in copies for post in pair.posts)]
    if not _rarer(tested) or _rarer(others) < FOLDS:
        raise Refusal(
            "A run needs both answers among the locked pairs, and %(needed)s of each among the others. "
            "Label more pairs, or unlock the test set and lock another share.",
            needed=FOLDS,
        )
    split = split_pairs(others, estimator.seed)
    sides = [sample_of([others[row] for row in rows]) for rows in (split.outside(0), split.within(0))]
    sides.append(sample_of(tested))
    texts = {text for side in sides for case in side.cases for text in (*case.references, case.questioned)}
    read_texts(estimator, list(texts), progress)
    model = Steps(estimator, progress, 1).fit(sides[0], sides[1], FINAL)
    model.trials_ = vars(Trials.of(try_fewer(model, sides[2])))
    note = Message(
        "The figures come from the %(locked)s locked pairs. The model learnt from %(others)s others. "
        "Pairs left out for being partly locked: %(partly)s.",
        {"locked": len(tested), "others": len(others), "partly": len(pairs) - len(tested) - len(others)},
    )
    return PairOutcome(
        model, CaseResults.of(results_on(model, sides[2], [*map(Origin.of, tested)], 0)), [note]
    )


def _rarer(pairs: Sequence[Pair]) -> int:
    different = sum(pair.different for pair in pairs)
    return min(different, len(pairs) - different)
