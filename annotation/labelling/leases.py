"""Who holds which items. Change leases inside `locked`.

The statements count rows where EXISTS would read better, since PostgreSQL may turn that into a join that
reads a person's whole history.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotation.deciding.ballots import write_rows
from annotation.labelling.exposure import MILD_BELOW
from annotation.models import Annotator, Project
from annotation.statements import run, stored_time

LEASE_TIME = timedelta(minutes=10)

# Conditions on `item`.
WAITING = "item.project_id = %(project)s AND item.needed > 0 AND NOT item.id > %(visible_through)s"
MILD = f"item.harm < {MILD_BELOW}"
_OWN_ANSWER = """
    SELECT count(*) FROM annotation_annotation answer
    WHERE answer.item_id = item.id AND answer.annotator_id = %(annotator)s AND answer.current
"""
UNANSWERED = f"({_OWN_ANSWER} AND (answer.skipped OR answer.label_id IS NOT NULL)) = 0"
_LEASES = "SELECT count(*) FROM annotation_lease other WHERE other.item_id = item.id"
NOT_HELD = f"({_LEASES} AND other.annotator_id = %(annotator)s) = 0"
HAS_ROOM = f"item.needed > ({_LEASES})"
# A finished sentence in the post of a hidden check. It is dealt with the check, and its answer is no vote.
BESIDE_CHECK = """(
    item.needed = 0 AND item.start IS NOT NULL AND (
      SELECT count(*) FROM annotation_item near JOIN annotation_gold hidden ON hidden.item_id = near.id
      WHERE near.post_id = item.post_id AND NOT hidden.practice
    ) > 0
)"""
# Any number of people may hold these.
_IS_GOLD = f"((SELECT count(*) FROM annotation_gold WHERE item_id = item.id) > 0 OR {BESIDE_CHECK})"


@dataclass(frozen=True)
class Hand:
    """The leases of one annotator's tab."""

    project: Project
    annotator: Annotator
    tab: str

    def renew(self, take_over: bool, only: str = "TRUE") -> list[int]:
        """The items still worth showing, in order. `take_over` adds those of the annotator's other tabs."""
        mine = "annotator_id = %(annotator)s" + ("" if take_over else " AND tab = %(tab)s")
        self.run(
            f"UPDATE annotation_lease SET tab = %(tab)s, expires = %(expires)s WHERE {mine}",
            expires=_expiry(),
        )
        # A label that came after its lease ran out can leave too many holders: the latest give way.
        wanted = f"(item.needed > ({_LEASES} AND other.id < lease.id) OR {_IS_GOLD}) AND {only}"
        held = self.run(
            f"SELECT item.id, item.post_id, item.start, {wanted}"
            f" FROM annotation_lease lease JOIN annotation_item item ON item.id = item_id WHERE {mine}"
            # What was undone or flagged, then as dealt: any other order would single out a hidden check.
            f" ORDER BY ({_OWN_ANSWER}) DESC, lease.id"
        )
        posts: dict[int, list[tuple[int, int]]] = {}
        for item_id, post_id, start, keep in held:
            if keep:
                posts.setdefault(-item_id if start is None else post_id, []).append((start or 0, item_id))
            else:
                self.release(item_id)
        return [item_id for sentences in posts.values() for _, item_id in sorted(sentences)]

    def reclaim_idle(self) -> None:
        """Return everyone's lapsed leases to the queue."""
        self.run(
            "DELETE FROM annotation_lease WHERE expires < %(now)s"
            " AND annotator_id IN (SELECT id FROM annotation_annotator WHERE project_id = %(project)s)",
            now=stored_time(timezone.now()),
        )

    def lease(self, item_ids: Iterable[int]) -> None:
        expires = _expiry()
        write_rows(
            "INSERT INTO annotation_lease (item_id, annotator_id, tab, expires) VALUES (%s, %s, %s, %s)",
            [(item_id, self.annotator.id, self.tab, expires) for item_id in item_ids],
        )

    def take(self, item_id: int) -> None:
        """Lease this item, if it has room."""
        self.lease(
            self.ids(
                "SELECT item.id FROM annotation_item item WHERE item.id = %(item)s"
                f" AND ({HAS_ROOM} OR {_IS_GOLD}) AND {NOT_HELD} AND {UNANSWERED}",
                item=item_id,
            )
        )

    def release(self, item_id: int) -> None:
        self.run(
            "DELETE FROM annotation_lease WHERE item_id = %(item)s AND annotator_id = %(annotator)s",
            item=item_id,
        )

    def release_all(self) -> None:
        self.run("DELETE FROM annotation_lease WHERE annotator_id = %(annotator)s AND tab = %(tab)s")

    def ids(self, statement: str, **values: float | None) -> list[int]:
        return [row[0] for row in self.run(statement, **values)]

    def run(self, statement: str, **values: float | None) -> list[tuple[Any, ...]]:
        known = {
            "project": self.project.id,
            "visible_through": self.project.visible_through,
            "annotator": self.annotator.id,
            "user": self.annotator.user_id,
            "tab": self.tab,
        }
        return run(statement, known | values)


def _expiry() -> Any:
    return stored_time(timezone.now() + LEASE_TIME)
