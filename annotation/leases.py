"""Who holds which items. Call these inside `locked`.

Every label passes through here. The statements are plain SQL, the same on SQLite and PostgreSQL, because the
ORM takes ten times longer to compose them than the database takes to run them.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from annotation.models import Annotator, Item, Project

LEASE_TIME = timedelta(minutes=10)
# Of one post, at a time.
MAX_SENTENCES = 200

# Items with room for one more person, that this annotator neither holds nor has answered.
AVAILABLE = """
    SELECT item.id, item.post_id FROM annotation_item item
    WHERE item.project_id = %(project)s AND item.needed > 0 AND NOT item.id > %(visible_through)s
      AND item.needed > (SELECT count(*) FROM annotation_lease WHERE item_id = item.id)
      AND NOT EXISTS (SELECT 1 FROM annotation_lease WHERE item_id = item.id AND annotator_id = %(annotator)s)
      AND NOT EXISTS (
        SELECT 1 FROM annotation_annotation answer
        WHERE answer.item_id = item.id AND answer.annotator_id = %(annotator)s AND answer.current
          AND (answer.skipped OR answer.label_id IS NOT NULL)
      )
"""


@dataclass(frozen=True)
class Hand:
    """The leases of one annotator's tab."""

    project: Project
    annotator: Annotator
    tab: str

    def renew(self, take_over: bool) -> list[int]:
        """The items still worth showing, in order. `take_over` adds those of the annotator's other tabs."""
        mine = "annotator_id = %(annotator)s" + ("" if take_over else " AND tab = %(tab)s")
        self._run(f"UPDATE annotation_lease SET tab = %(tab)s, expires = %(expires)s WHERE {mine}")
        held = self._run(
            "SELECT item.id, item.needed FROM annotation_lease JOIN annotation_item item ON item.id = item_id"
            f" WHERE {mine} ORDER BY item.priority DESC, item.post_id, item.start"
        )
        for item_id, needed in held:
            if not needed:
                self.release(item_id)
        return [item_id for item_id, needed in held if needed]

    def draw(self, count: int) -> list[int]:
        """Lease the next items of the queue, once idle people's have returned to it."""
        self._run(
            "DELETE FROM annotation_lease WHERE expires < %(now)s"
            " AND annotator_id IN (SELECT id FROM annotation_annotator WHERE project_id = %(project)s)"
        )
        first = "ORDER BY item.priority DESC, item.id LIMIT %(count)s"
        if self.project.item_kind != Item.Kind.SENTENCE:
            return self._lease(first, count=count)
        # A post's sentences go together and in order.
        drawn: list[int] = []
        for post_id in dict.fromkeys(
            post_id for _, post_id in self._run(f"{AVAILABLE} {first}", count=count)
        ):
            whole = "AND item.post_id = %(post)s ORDER BY item.start LIMIT %(count)s"
            drawn += self._lease(whole, post=post_id, count=MAX_SENTENCES)
            if len(drawn) >= count:
                break
        return drawn

    def take(self, item_id: int) -> None:
        """Lease this item, if it has room."""
        self._lease("AND item.id = %(item)s", item=item_id)

    def release(self, item_id: int) -> None:
        self._run(
            "DELETE FROM annotation_lease WHERE item_id = %(item)s AND annotator_id = %(annotator)s",
            item=item_id,
        )

    def release_all(self) -> None:
        self._run("DELETE FROM annotation_lease WHERE annotator_id = %(annotator)s AND tab = %(tab)s")

    def _lease(self, choice: str, **values: int) -> list[int]:
        item_ids = [item_id for item_id, _ in self._run(f"{AVAILABLE} {choice}", **values)]
        for item_id in item_ids:
            self._run(
                "INSERT INTO annotation_lease (item_id, annotator_id, tab, expires)"
                " VALUES (%(item)s, %(annotator)s, %(tab)s, %(expires)s)",
                item=item_id,
            )
        return item_ids

    def _run(self, statement: str, **values: int) -> list[tuple[Any, ...]]:
        now = timezone.now()
        known = {
            "project": self.project.id,
            "visible_through": self.project.visible_through,
            "annotator": self.annotator.id,
            "tab": self.tab,
            "now": connection.ops.adapt_datetimefield_value(now),
            "expires": connection.ops.adapt_datetimefield_value(now + LEASE_TIME),
        }
        with connection.cursor() as cursor:
            cursor.execute(statement, known | values)
            return cursor.fetchall() if cursor.description else []
