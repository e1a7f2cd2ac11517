"""The job that scores the waiting items and deals the head of the queue.

Only the head and a reserve are ranked, so memory stays flat. The items are read in shuffled stretches and the
head is dealt again as more are known, so a large project has a good one within seconds.
"""

import random
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

from annotation.deciding.resettling import short_turn
from annotation.formats.cells import batches
from annotation.jobs import BEAT_SECONDS, Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Item, Job, Project
from modeling.models.ordering import Order, QueueOrder
from modeling.ordering import dealing, units
from modeling.ordering.choosing import best_first
from modeling.ordering.opinions import Reader, texts_of
from modeling.ordering.starting import runs_low
from modeling.runs import training
from modeling.text.morphemes import release_dictionary

BATCH = 500
RESERVE = 10_000
# The head is first dealt from this many items, and again each time that five times as many are known.
EARLY = 4000
_SECONDS_BETWEEN_LOOKS = 2


def reorder(job: Job, progress: Progress) -> dict[str, Any]:
    step = Message("Scoring the unlabelled items")
    progress(0, step)
    project, asked = job.project, job.parameters
    work = Reordering(project, Reader(project, asked["order"], asked["label"]), progress)
    unscored = work.take_up(asked["scores"])
    # Without a score of the same model, a hidden check would stand out by its blur or its suggestion.
    for ids in batches(
        list(units.of_gold_posts(project).filter(unscored).values_list("id", flat=True)), BATCH
    ):
        work.score(ids)
    items = units.waiting(project).filter(unscored)
    total, done, due, looked = items.count(), 0, EARLY, time.monotonic()
    if not work.reader.measure:
        work.deal(score_first=total > EARLY)
    elif total > EARLY:
        work.score(list(units.in_queue_order(project).values_list("id", flat=True)[:BATCH]))
    for ids in _stretches(items):
        progress(min(done / max(total, 1), 1), step)
        work.score(ids)
        done += len(ids)
        if work.reader.measure and due <= done < total:
            work.deal(score_first=True)
            due *= 5
        elif work.dealt and time.monotonic() - looked > _SECONDS_BETWEEN_LOOKS:
            work.give_way(done / max(total, 1))
            looked = time.monotonic()
    if work.reader.measure:
        work.deal()
    work.keep(asked["scores"])
    model = work.reader.model
    if model is None:
        # Only the list of insults needed it, and nothing else may until the first run.
        release_dictionary()
    return {
        "scored": done,
        "run": model and model.run_number,
        "positive": [each.id for each in work.reader.positive],
    }


class Reordering:
    def __init__(self, project: Project, reader: Reader, progress: Progress) -> None:
        self.project, self.reader, self.progress = project, reader, progress
        self.state = QueueOrder.objects.filter(project=project)
        self.tested = units.tested(project)
        self.worth: dict[int, float] = {}
        self.whole, self.dealt = True, False

    def take_up(self, scores: str) -> Q:
        """The items to score: only those never scored, if the last job's work still holds."""
        last = self.state.get()
        # If this job is cut short, what it has scored is in no reserve.
        self.state.update(scored="")
        if last.scored == scores and not self.reader.measure:
            return Q(harm=None)
        if last.scored == scores and last.reserve["measure"] == self.reader.measure:
            worth = dict(last.reserve["worth"])
            if last.reserve["whole"] or len(dealing.still_open(self.project, worth)) >= dealing.HEAD:
                self.worth, self.whole = worth, last.reserve["whole"]
                return Q(harm=None)
        return Q()

    def score(self, ids: Sequence[int]) -> None:
        texts = texts_of(self.project, ids)
        opinions = dict(zip(texts, self.reader.opinions(texts), strict=True))
        with short_turn(self.project), connection.cursor() as cursor:
            self.progress.check()
            cursor.executemany(
                "UPDATE annotation_item SET suggestion_id = %s, harm = %s WHERE id = %s",
                [(opinion.suggestion, opinion.harm, item) for item, opinion in opinions.items()],
            )
        if self.reader.measure:
            free = Item.objects.filter(id__in=list(opinions)).exclude(needed=0).exclude(self.tested)
            # A post is worth as much as its best sentence.
            for item, unit in free.values_list("id", units.unit_column(self.project)):
                self.worth[unit] = max(opinions[item].worth, self.worth.get(unit, 0))
            if len(self.worth) > 2 * RESERVE:
                self._trim()

    def deal(self, score_first: bool = False) -> None:
        """`score_first`: so that nothing reaches a screen without its estimate of harm."""
        project, order, dealt = self.project, self.reader.order, None
        if self.reader.measure or order == Order.RANDOM:
            dealt = dealing.draw_head(project, self.worth, vary=order == Order.UNCERTAIN)
        if score_first and dealt:
            for some in batches(dealt.why.keys() - self.worth.keys()):
                found = units.items_of(project, some).filter(needed__gt=0).values_list("id", flat=True)
                for ids in batches(found, BATCH):
                    self.score(ids)
        dealing.write_head(project, dealt, self.progress)
        if score_first and not dealt:
            self.score(list(units.in_queue_order(project).values_list("id", flat=True)[:BATCH]))
        self.dealt = True

    def give_way(self, done: float) -> None:
        """Keeps the head full, and leaves the processor to a run, whose model may replace these scores."""
        runs = self.project.jobs.filter(kind=training.KIND, state=Job.State.RUNNING)
        while True:
            if runs_low(self.project):
                self.deal(score_first=True)
            if not runs.exists():
                return
            self.progress(min(done, 1), Message("Paused while a run is training"))
            time.sleep(BEAT_SECONDS)

    def keep(self, scores: str) -> None:
        self._trim()
        reserve = {"measure": self.reader.measure, "worth": list(self.worth.items()), "whole": self.whole}
        with locked(self.project):
            self.progress.check()
            self.state.update(scored=scores, reserve=reserve)

    def _trim(self) -> None:
        self.whole &= len(self.worth) <= RESERVE
        self.worth = {unit: self.worth[unit] for unit in best_first(self.worth)[:RESERVE]}


def _stretches(items: QuerySet[Item]) -> Iterator[list[int]]:
    ids = items.order_by("id").values_list("id", flat=True)
    starts = list(islice(ids.iterator(20_000), 0, None, BATCH))
    bounds = list(zip(starts, [*starts[1:], 2**63 - 1], strict=False))
    random.shuffle(bounds)
    for start, end in bounds:
        yield from batches(ids.filter(id__gte=start, id__lt=end), BATCH)
