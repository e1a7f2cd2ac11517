"""Writing the head of the queue, and the record of why each unit is in it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain

import numpy as np
from django.db.models import Q, QuerySet
from django.db.models.functions import Substr

from annotation.deciding.resettling import short_turn
from annotation.formats.cells import batches
from annotation.jobs import Progress
from annotation.models import Item, Project
from modeling.models.ordering import Pick, QueueOrder
from modeling.ordering import units
from modeling.ordering.choosing import CONSIDERED, READ_CHARACTERS, Deal, best_first, deal, lottery, varied
from modeling.ordering.units import ASKED_FOR, BEGUN, answered, held, those_that, units_of

HEAD = 1000
_IDS_A_BATCH = 20_000
_OPEN = Q(needed__gt=0, priority__lt=ASKED_FOR)


def still_open(project: Project, worth: Mapping[int, float]) -> dict[int, float]:
    return {unit: worth[unit] for unit in those_that(project, worth, _OPEN) - units.begun(project)}


def draw_head(project: Project, worth: Mapping[int, float], vary: bool) -> Deal:
    """With no `worth`, every turn is the lottery's."""
    random, begun, worth = np.random.default_rng(), units.begun(project), still_open(project, worth)
    chosen: Iterable[int] = best_first(worth)
    if vary:
        chosen = varied(worth, _texts(project, best_first(worth)[:CONSIDERED]))
    picks, reached = Pick.objects.filter(project=project), _reached(project)
    reached |= set(picks.filter(answered=True).values_list("unit", flat=True))
    earlier = [
        unit
        for unit, why, drawn_with in picks.values_list("unit", "why", "drawn_with")
        if (unit in reached or why == Pick.Why.SEED) and drawn_with not in reached
    ]

    def pool(items: QuerySet[Item]) -> Iterator[list[int]]:
        found = units_of(project, items.filter(_OPEN)).iterator(_IDS_A_BATCH)
        return batches((unit for unit in found if unit not in begun), _IDS_A_BATCH)

    waiting = units.waiting(project)
    shuffled = lottery(chain([earlier], pool(waiting)), HEAD + len(earlier), random)
    tests = lottery(pool(waiting.filter(units.tested(project))), HEAD, random) if worth else []
    return deal(HEAD, chosen, shuffled, tests, earlier)


def write_head(project: Project, dealt: Deal | None, progress: Progress) -> None:
    """None restores file order. Otherwise what is begun goes first, so that no item is left half done."""
    wanted = units.begun(project) if dealt else set()
    marked = set(units_of(project, units.waiting(project).filter(priority=BEGUN)))
    for batch in batches(wanted ^ marked):
        with short_turn(project):
            progress.check()
            units.set_priorities(project, {unit: BEGUN * (unit in wanted) for unit in batch})
    with short_turn(project):
        progress.check()
        reached = _reached(project)
        _forget_unreached(project, reached)
        units.head(project).update(priority=0)
        if dealt:
            places = {unit: BEGUN * (1 - at / (HEAD + 1)) for at, unit in enumerate(dealt.why, 1)}
            units.set_priorities(project, places | dict.fromkeys(reached, BEGUN))
            _record(project, dealt)
        QueueOrder.objects.filter(project=project).update(more=bool(dealt and len(dealt.why) == HEAD))


def _reached(project: Project) -> set[int]:
    """Of the picks that were not known to be answered."""
    open_picks = Pick.objects.filter(project=project, answered=False).values_list("unit", flat=True)
    return those_that(project, open_picks, answered() | held())


def _forget_unreached(project: Project, reached: Collection[int]) -> None:
    picks = Pick.objects.filter(project=project)
    for some in batches(those_that(project, reached, answered())):
        picks.filter(unit__in=some).update(answered=True)
    dealt = picks.filter(answered=False).exclude(why=Pick.Why.SEED).values_list("unit", flat=True)
    unreached = set(dealt).difference(reached)
    picks.filter(drawn_with__in=unreached).update(drawn_with=None)
    picks.filter(unit__in=unreached).delete()


def _record(project: Project, dealt: Deal) -> None:
    """A unit that was reached while the deal was being drawn keeps the reason that it had."""
    Pick.objects.bulk_create(
        (
            Pick(project=project, unit=unit, why=why, drawn_with=dealt.drawn_with.get(unit))
            for unit, why in dealt.why.items()
        ),
        ignore_conflicts=True,
    )
    passed = defaultdict(list)
    for unit in dealt.drawn_with.keys() - dealt.why.keys():
        passed[dealt.drawn_with[unit]].append(unit)
    for drawn_with, some in passed.items():
        Pick.objects.filter(project=project, unit__in=some, drawn_with=None).update(drawn_with=drawn_with)


def _texts(project: Project, wanted: list[int]) -> dict[int, str]:
    columns = units.unit_column(project), Substr("post__text", 1, READ_CHARACTERS)
    return {
        unit: text
        for some in batches(wanted)
        for unit, text in units.items_of(project, some).values_list(*columns)
    }
