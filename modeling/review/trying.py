"""Scoring a typed text with one run's model, active or not. The text is not kept."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from annotation.messages import Refusal
from modeling.attribution import limits
from modeling.attribution.scoring import Ranker
from modeling.dashboard.thresholds import shares
from modeling.evaluation.experiment import class_scores
from modeling.evaluation.predictions import decide
from modeling.evaluation.reasons import every_place
from modeling.models import Run
from modeling.review.highlights import Highlighted, highlighted
from modeling.runs.loading import model_of
from modeling.runs.results import RunClass, classes_of, keys_of
from modeling.text.analysis import Text

MOST_CHARACTERS = 20_000


@dataclass(frozen=True)
class Score:
    of: RunClass
    score: float
    threshold: float
    change: float | None
    """Since the text that the editing started from."""


@dataclass(frozen=True)
class Trial:
    predicted: RunClass
    scores: list[Score]
    marked: Highlighted
    """What spoke for the answer, and for the label that came second."""


def as_text(fields: Mapping[str, str]) -> Text:
    return Text(fields["text"], fields.get("before", ""), fields.get("after", ""))


def try_text(run: Run, text: Text, original: Text | None = None) -> Trial:
    """At the thresholds that the run serves with."""
    if len(text.before + text.original + text.after) > MOST_CHARACTERS:
        raise Refusal("At most %(limit)s characters can be scored at once.", limit=MOST_CHARACTERS)
    model, keys, classes = model_of(run), keys_of(run), classes_of(run)
    thresholds = shares(run.saved_thresholds or run.thresholds)
    scores, *earlier = class_scores(model, [text, original] if original else [text], keys)
    predicted = int(decide(scores, thresholds))
    ranked = np.argsort(-scores / thresholds, kind="stable").tolist()
    leading = [index for index in ranked if keys[index] in model.classes_][:2]
    explained = model.explain([text] * len(leading), np.array(keys)[leading])
    places = [
        (index, *place)
        for index, reasons in zip(leading, explained, strict=True)
        for place in every_place(text, reasons)
    ]
    changes = (scores - earlier[0]).tolist() if earlier else [None] * len(keys)
    return Trial(
        classes[predicted],
        list(map(Score, classes, scores.tolist(), thresholds, changes)),
        highlighted(text.original, places, classes, predicted),
    )


def try_author(run: Run, text: str) -> Trial:
    """Among all the model's authors, who may be more than the run was tested on."""
    if len(text) > limits.MOST_CHARACTERS:
        raise Refusal("At most %(limit)s characters can be scored at once.", limit=limits.MOST_CHARACTERS)
    ranker = Ranker.of(run)
    (verdict,) = ranker.score([text])
    classes = [RunClass(index, author.key, author) for index, author in enumerate(ranker.authors)]
    best = list(verdict.scores).index(verdict.label)
    places = [(best, reason.start, reason.end, reason.weight) for reason in verdict.reasons]
    scores = [Score(each, verdict.scores[each.key], 1 / len(classes), None) for each in classes]
    return Trial(classes[best], scores, highlighted(text, places, classes, best))
