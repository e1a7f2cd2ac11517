"""Serving gold items: the practice round with its feedback, and hidden checks."""

from collections.abc import Collection
from dataclasses import dataclass
from random import SystemRandom

from annotation.labelling.dealing import MAX_SENTENCES
from annotation.labelling.leases import HAS_ROOM, NOT_HELD, UNANSWERED, Hand
from annotation.models import Annotator, Item, Role
from annotation.models.exposure import Bookmark
from annotation.statements import rows_for

_GOLD = """
    FROM annotation_gold gold JOIN annotation_item item ON item.id = gold.item_id
    WHERE gold.project_id = %(project)s
"""
# This person has neither answered nor ruled on it.
_NEW = f"""
    {UNANSWERED}
    AND (SELECT count(*) FROM annotation_ruling WHERE item_id = item.id AND by_id + 0 = %(user)s) = 0
    AND (
      SELECT count(*) FROM annotation_annotation
      WHERE item_id = item.id AND annotator_id + 0 = %(annotator)s AND label_id IS NOT NULL
    ) = 0
"""  # "+ 0" keeps the database from reading by person, where it should read by item.
_FAIR = f"(SELECT state FROM annotation_label WHERE id = item.label_id) = 'active' AND {_NEW}"
# The guidelines show their examples with the answers. Among scored items, one with no score is blurred alone.
_CHECKS = f"""
    {_GOLD} AND NOT gold.practice AND {_FAIR} AND {NOT_HELD}
    AND (SELECT count(*) FROM annotation_example WHERE item_id = item.id) = 0
    AND (item.harm IS NOT NULL OR (SELECT harm FROM annotation_item WHERE id = %(near)s) IS NULL)
"""
# A sentence that came without the rest of its post would stand out.
_POST_IS_FREE = f"""(
    SELECT count(*) FROM annotation_item item
    WHERE item.post_id = (SELECT post_id FROM annotation_item WHERE id = gold.item_id) AND NOT (
      {_NEW} AND {NOT_HELD} AND (item.needed = 0 OR {HAS_ROOM}) AND item.id NOT IN ({{dealt}})
      AND NOT item.id > %(visible_through)s
    )
) = 0"""
_PRACTISED = """
    SELECT item.id, answer.label_id, item.label_id, item.detail, gold.explanation
    FROM annotation_gold gold JOIN annotation_item item ON item.id = gold.item_id
    JOIN annotation_annotation answer ON answer.item_id = gold.item_id AND answer.annotator_id + 0 = %s
    WHERE gold.item_id IN ({}) AND gold.practice AND answer.current AND answer.label_id IS NOT NULL
"""


@dataclass(frozen=True)
class Feedback:
    item: int
    right: bool
    label_id: int | None
    detail: str
    explanation: str


def kinds_of_gold(hand: Hand) -> tuple[bool, bool]:
    """Whether the project has a practice round, and whether it gives hidden checks."""
    exists = "EXISTS (SELECT 1 FROM annotation_gold WHERE project_id = %(project)s AND {})"
    [(practice, checks)] = hand.run(f"SELECT {exists.format('practice')}, {exists.format('NOT practice')}")
    return bool(practice), bool(checks and hand.project.check_every)


def may_recut(hand: Hand) -> bool:
    """A check cannot be cut, so among checks a refused cut would point at one."""
    return hand.project.role >= Role.REVIEWER or not kinds_of_gold(hand)[1]


def practice_left(hand: Hand) -> dict[int, bool]:
    """The rest of this person's practice round, in order. True for those that none of their tabs holds."""
    left = (
        f"SELECT item.id, {NOT_HELD} {_GOLD} AND gold.practice AND {_FAIR} ORDER BY item.post_id, item.start"
    )
    return dict(hand.run(left))


def feedback(annotator: Annotator, item_ids: Collection[int]) -> list[Feedback]:
    """For the practice items among these to which the person has given a label."""
    return [
        Feedback(item_id, given == label_id, label_id, detail, explanation)
        for item_id, given, label_id, detail, explanation in rows_for(_PRACTISED, item_ids, annotator.id)
    ]


def with_checks(hand: Hand, bookmark: Bookmark, runs: list[list[int]], count: int) -> list[int]:
    """The first `count` items or so, with checks between the runs. A check takes an ordinary item's place."""
    longest = 2 * (hand.project.check_every - 1)
    gap = SystemRandom().randint
    wait = gap(0, longest) if bookmark.until_check is None else min(bookmark.until_check, longest)
    dealt: list[int] = []
    for run in runs:
        while wait <= 0 and len(dealt) < count:
            checks = _check_near(hand, run[0], dealt)
            if not checks:
                wait = longest
                break
            dealt += checks
            wait += sum(gap(0, longest) for _ in checks)
        if len(dealt) >= count:
            break
        # A check may have brought these sentences already.
        rest = [item_id for item_id in run if item_id not in dealt]
        dealt += rest
        wait -= len(rest)
    bookmark.until_check = wait
    return dealt


def _check_near(hand: Hand, item_id: int, dealt: list[int]) -> list[int]:
    """The nearest in the file, so that its thread and its number look like those around it.

    A sentence comes with all the others of its post.
    """
    sentences = hand.project.item_kind == Item.Kind.SENTENCE
    unused = _POST_IS_FREE if sentences else "item.id NOT IN ({dealt})"
    nearest = hand.run(
        f"SELECT item.id, item.post_id {_CHECKS} AND {unused.format(dealt=', '.join(map(str, [0, *dealt])))}"
        " ORDER BY abs(item.id - %(near)s) LIMIT 1",
        near=item_id,
    )
    if nearest and sentences:
        whole = (
            f"SELECT id FROM annotation_item WHERE post_id = %(post)s ORDER BY start LIMIT {MAX_SENTENCES}"
        )
        return hand.ids(whole, post=nearest[0][1])
    return [row[0] for row in nearest]
