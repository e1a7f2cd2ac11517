"""How people did on the gold items, against each item's final label as it is today."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

from annotation.labels import current_labels
from annotation.models import Annotation, Gold, Label, Project

Z = NormalDist().inv_cdf(0.975)
# A gold item is in doubt once this many people have answered, and no more than half of them rightly.
ANSWERS_FOR_DOUBT = 3


class GoldAnswer(NamedTuple):
    item_id: int
    annotator_id: int
    practice: bool
    label: Label
    right: bool


@dataclass(frozen=True)
class Score:
    right: int = 0
    answered: int = 0

    @classmethod
    def of(cls, answers: Collection[GoldAnswer]) -> Self:
        return cls(sum(answer.right for answer in answers), len(answers))

    @property
    def accuracy(self) -> float | None:
        return self.right / self.answered if self.answered else None

    @property
    def interval(self) -> list[float] | None:
        """Wilson's at 95%, which stays wide after a few answers that were all right."""
        if not self.answered:
            return None
        spread = Z * sqrt(self.right * (self.answered - self.right) / self.answered + Z**2 / 4)
        ends = ((self.right + Z**2 / 2 + side * spread) / (self.answered + Z**2) for side in (-1, 1))
        return [min(max(end, 0.0), 1.0) for end in ends]


@dataclass(frozen=True)
class GoldResult:
    gold: Gold
    score: Score
    # Each label with those who gave it, the commonest first.
    given: list[tuple[Label, list[str]]]

    @property
    def doubtful(self) -> bool:
        return self.score.answered >= ANSWERS_FOR_DOUBT and 2 * self.score.right <= self.score.answered


def gold_answers(project: Project, golds: Iterable[Gold] | None = None) -> list[GoldAnswer]:
    """One for a person and an item. A skip is no answer.

    In practice the first counts, since the right one is shown after it. In a check, the last.
    """
    labels = current_labels(project)
    chosen = project.gold.values("item_id") if golds is None else [gold.item_id for gold in golds]
    rows = Annotation.objects.filter(item_id__in=chosen, decides=True).exclude(
        purpose=Annotation.Purpose.VOTE
    )
    columns = ("item_id", "annotator_id", "purpose", "label_id", "item__label_id")
    found: dict[tuple[int, int], GoldAnswer] = {}
    for item_id, person, purpose, label_id, truth in rows.order_by("given", "id").values_list(*columns):
        earlier = found.get((item_id, person))
        if earlier and earlier.practice:
            continue
        if label_id and truth:
            label, practice = labels[label_id], purpose == Annotation.Purpose.PRACTICE
            found[item_id, person] = GoldAnswer(item_id, person, practice, label, label.id == truth)
        elif earlier:
            del found[item_id, person]
    return list(found.values())


def gold_results(project: Project, item_ids: Collection[int] | None = None) -> list[GoldResult]:
    """Those in doubt come first. People who are set aside cast no doubt on an item."""
    golds = project.gold.select_related("item__label", "item__post").order_by("item_id")
    golds = golds if item_ids is None else golds.filter(item_id__in=item_ids)
    names = dict(project.annotators.filter(set_aside=False).values_list("id", "name"))
    by_item = defaultdict(list)
    for answer in gold_answers(project, None if item_ids is None else golds):
        if answer.annotator_id in names:
            by_item[answer.item_id].append(answer)
    results = []
    for gold in golds:
        answers = by_item[gold.item_id]
        given = [
            (label, sorted(names[answer.annotator_id] for answer in answers if answer.label == label))
            for label, _ in Counter(answer.label for answer in answers).most_common()
        ]
        results.append(GoldResult(gold, Score.of(answers), given))
    return sorted(results, key=lambda result: (not result.doubtful, not result.gold.practice))
