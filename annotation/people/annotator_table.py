"""What the owner sees of each person's work. Skips are nowhere in it, so that a skip costs nothing."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from django.db.models import Count, Exists, OuterRef, QuerySet

from annotation.deciding.consensus import votes
from annotation.deciding.gold_results import Score, gold_answers
from annotation.models import Annotation, Annotator, Item, Project
from annotation.models.reviewing import Copy

PACE_ANSWERS = 200


@dataclass(frozen=True)
class Work:
    annotator: Annotator
    labels: int
    # The median over their latest labels, so that a break with an item on the screen changes nothing.
    seconds: float | None
    checks: Score
    practice: Score


@dataclass(frozen=True)
class Reach:
    """What setting a person aside, or bringing them back, touches."""

    labels: int
    # Final labels that come from the votes on their items, with those items' duplicates.
    final_labels: int
    # Of those, the ones with nobody else's vote.
    alone: int
    # Their items with no final label, which may get one.
    undecided: int
    # Rulings and imported labels, which stay.
    fixed: int


def annotator_table(project: Project) -> list[Work]:
    given = _labels(project).filter(annotator__in=project.annotators.all())
    counts = {
        person: (labels, timed)
        for person, labels, timed in given.values_list("annotator").annotate(Count("id"), Count("seconds"))
    }
    on_gold = defaultdict(list)
    for answer in gold_answers(project):
        on_gold[answer.annotator_id, answer.practice].append(answer)
    table = []
    for person in project.annotators.order_by("name", "id"):
        labels, timed = counts.get(person.id, (0, 0))
        scores = Score.of(on_gold[person.id, False]), Score.of(on_gold[person.id, True])
        table.append(Work(person, labels, _pace(person) if timed or person.user_id else None, *scores))
    return table


def reach_of(project: Project, annotator: Annotator) -> Reach:
    theirs = _labels(project).filter(annotator=annotator)
    origins = dict(theirs.values_list("item__origin").annotate(Count("id")))
    others = votes(project).filter(item_id=OuterRef("item_id")).exclude(annotator=annotator)
    decided = theirs.filter(item__origin=Item.Origin.CONSENSUS)

    def with_copies(answers: QuerySet[Annotation]) -> int:
        copies = Copy.objects.filter(original__in=answers.values("item_id"), item__origin=Item.Origin.COPY)
        return answers.count() + copies.count()

    return Reach(
        sum(origins.values()),
        with_copies(decided),
        with_copies(decided.filter(~Exists(others))),
        origins.get(Item.Origin.NONE, 0),
        origins.get(Item.Origin.RULING, 0) + origins.get(Item.Origin.IMPORTED, 0),
    )


def _labels(project: Project) -> QuerySet[Annotation]:
    """Votes, and what would be votes if their author were not set aside."""
    given = Annotation.objects.filter(current=True, label__isnull=False, purpose=Annotation.Purpose.VOTE)
    return given.exclude(item_id__gt=project.visible_through)


def _pace(annotator: Annotator) -> float | None:
    timed = annotator.annotations.filter(decides=True, label__isnull=False, seconds__isnull=False)
    seconds = [
        each or 0.0 for each in timed.order_by("-given").values_list("seconds", flat=True)[:PACE_ANSWERS]
    ]
    return median(seconds) if seconds else None
