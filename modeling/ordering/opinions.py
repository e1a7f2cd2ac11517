"""What the active model, or before there is one the word lists, make of waiting items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from django.db.models import QuerySet
from threadpoolctl import threadpool_limits

from annotation.labelling.context import reference_texts
from annotation.labels import current_labels
from annotation.models import Item, Label, Project
from modeling.evaluation.cases import Case
from modeling.evaluation.predictions import decide
from modeling.models.ordering import Order
from modeling.ordering.choosing import uncertainty
from modeling.runs.activation import active_run
from modeling.runs.freezing import placed
from modeling.runs.thawing import thaw
from modeling.sarcasm.lexicons import project_entries
from modeling.text.analysis import Text
from modeling.text.insults import Insults
from modeling.text.word_lists import WordMatcher
from modeling.word_lists import words_of

# Items by id -> their scores and the thresholds. A row of zeros is no answer.
Scoring = Callable[[dict[int, Text]], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Opinion:
    suggestion: int | None
    harm: float
    worth: float


@dataclass(frozen=True)
class Model:
    run_number: int
    labels: list[Label]
    score: Scoring


class Reader:
    def __init__(self, project: Project, order: str, positive_id: int | None) -> None:
        self.project, self.order, self.model = project, order, _active_model(project)
        labels = self.model.labels if self.model else []
        self.harmful = np.array([label.harmful for label in labels], bool)
        self.positive = _positive(project, labels, positive_id) if labels and order == Order.LIKELIEST else []
        if not self.harmful.any():
            listed = project.labels.active().filter(harmful=True)
            self._words = WordMatcher(word for label in listed for word in words_of(label))
            self._insults = Insults(project_entries(project))

    @property
    def measure(self) -> str:
        """What `Opinion.worth` stands for. Empty if the order does not go by it."""
        if self.model is None or self.order not in (Order.UNCERTAIN, Order.LIKELIEST):
            return ""
        return f"{self.order} {[label.id for label in self.positive]}"

    def opinions(self, texts: dict[int, Text]) -> list[Opinion]:
        if self.model is None or not texts:
            return [Opinion(None, self._listed(text), 0) for text in texts.values()]
        labels, (scores, thresholds) = self.model.labels, self.model.score(texts)
        answers = scores.sum(axis=1) > 0
        offered = [label.id if label.state == Label.State.ACTIVE else None for label in labels]
        chosen = [
            offered[at] if ok else None for at, ok in zip(decide(scores, thresholds), answers, strict=True)
        ]
        if self.positive:
            worth = scores @ np.array([label in self.positive for label in labels])
        else:
            worth = answers * uncertainty(scores + 1e-12, thresholds)
        if self.harmful.any():
            harm = (scores @ self.harmful).clip(0, 1).tolist()
        else:
            harm = [self._listed(text) for text in texts.values()]
        return list(map(Opinion, chosen, harm, worth.tolist()))

    def _listed(self, text: Text) -> float:
        return float(bool(self._words.find(text.original) or self._insults.find(text.original)))


def texts_of(project: Project, ids: Sequence[int]) -> dict[int, Text]:
    """As a run reads them: a sentence has its neighbours, labelled or not."""
    items: QuerySet[Item] = Item.objects.filter(id__in=ids)
    if project.item_kind == Item.Kind.SENTENCE:
        items = Item.objects.filter(post__in=items.values("post"))
    wanted = set(ids)
    places = [place for place, _ in placed(items) if place.item in wanted]
    return {item: text for batch in thaw(project, places) for item, text in batch.items()}


def _positive(project: Project, labels: list[Label], chosen_id: int | None) -> list[Label]:
    chosen = current_labels(project).get(chosen_id or 0)
    if chosen in labels:
        return [label for label in labels if label == chosen]
    usable = [label for label in labels if label.state == Label.State.ACTIVE] or labels
    usual = [
        label for label in usable if label.harmful or (project.item_kind, label.key) == ("pair", "different")
    ]
    # If every label marks abuse, their sum says nothing.
    return usual if 0 < len(usual) < len(labels) else [min(usable, key=lambda label: label.items.count())]


def _active_model(project: Project) -> Model | None:
    """Each family's libraries load only for a project that needs them."""
    if (run := active_run(project)) is None:
        return None
    # One thread leaves a core for the people who are labelling.
    threadpool_limits(1, user_api="blas")
    if project.item_kind == Item.Kind.PAIR:
        today = current_labels(project)
        return Model(run.number, [today[label["id"]] for label in run.labels], _pair_scoring(project))
    if project.task == "attribution":
        from modeling.attribution.scoring import scorer

        ranker = scorer(project)
        merged = ranker.owners[:, None] == np.arange(len(ranker.authors))
        even = np.ones(len(ranker.authors))
        return Model(
            ranker.run_number, ranker.authors, partial(_classify, ranker.model.predict_proba, merged, even)
        )
    from modeling.serving.scoring import Scorer

    served, by_key = Scorer.of(project), {label.key: label for label in current_labels(project).values()}
    merged = served.merged[[served.trained_keys.index(key) for key in served.model.classes_]]
    scoring = partial(_classify, served.model.predict_proba, merged, np.array(served.thresholds))
    return Model(served.run_number, [by_key[key] for key in served.keys], scoring)


def _classify(
    predict: Callable[[list[Text]], np.ndarray],
    merged: np.ndarray,
    thresholds: np.ndarray,
    texts: dict[int, Text],
) -> tuple[np.ndarray, np.ndarray]:
    return predict(list(texts.values())) @ merged, thresholds


def _pair_scoring(project: Project) -> Scoring:
    from modeling.verification.judge import Judge

    judge = Judge.serving(project)
    needed = judge.needed_length

    def score(questioned: dict[int, Text]) -> tuple[np.ndarray, np.ndarray]:
        references = reference_texts(questioned)
        shared = {text: Text(text) for texts in references.values() for text in texts}
        cases = {
            row: Case(tuple(shared[each] for each in references[item]), text)
            for row, (item, text) in enumerate(questioned.items())
            if min(len(text.original), sum(map(len, references[item]))) >= needed
        }
        scores, thresholds = np.zeros((len(questioned), 2)), np.ones((len(questioned), 2))
        if cases:
            found = judge.model.score(list(cases.values()))
            for into, different in (
                (scores, found.different),
                (thresholds, np.array(judge.thresholds(found))),
            ):
                into[list(cases)] = np.column_stack([1 - different, different])
        return scores, thresholds

    return score
