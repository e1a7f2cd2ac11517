"""Which ordinary items a person gets next: those that others have begun, then the queue by priority.

Someone who works ahead of the team leaves a long run of items that still wait, but not for them. Their
`Bookmark` jumps over it. Priorities change and items reopen behind it, so each draw still reads the top of
the queue, and the bookmark is sought afresh every minute. It also keeps a place among the annotations,
so that each is read once in the search for begun items.
"""

import time
from dataclasses import dataclass

from annotation.labelling.leases import HAS_ROOM, MILD, NOT_HELD, UNANSWERED, WAITING, Hand
from annotation.models import Item
from annotation.models.exposure import Bookmark

TOP = 300
# Begun items that are sought outside the lock.
AHEAD = 10
SEEK_AFTER_SECONDS = 60
# Of one post, at a time.
MAX_SENTENCES = 200

_IN_ORDER = "ORDER BY item.priority DESC, item.id"
# The two stretches of the queue from a bookmark on. Joined by OR, they would not use the index.
_ONWARDS = ("item.priority = %(priority)s AND item.id >= %(item)s", "item.priority < %(priority)s")
_FIELDS = ("annotation", "begun", "item", "priority", "sought", "mild", "until_check")
_SAVE = f"""
    INSERT INTO annotation_bookmark (annotator_id, {", ".join(_FIELDS)})
    VALUES (%(annotator)s, {", ".join(f"%({name})s" for name in _FIELDS)})
    ON CONFLICT (annotator_id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _FIELDS)}
"""


@dataclass
class Dealer:
    hand: Hand
    bookmark: Bookmark
    moved: bool = False

    @classmethod
    def of(cls, hand: Hand, mild: bool, afresh: bool) -> "Dealer":
        """Call it outside `locked`, since seeking may read the whole queue."""
        found = hand.run(
            f"SELECT {', '.join(_FIELDS)} FROM annotation_bookmark WHERE annotator_id = %(annotator)s"
        )
        mark = Bookmark(**dict(zip(_FIELDS, found[0], strict=True))) if found else Bookmark()
        dealer = cls(hand, mark)
        if afresh or mild != mark.mild or not 0 <= time.time() - mark.sought < SEEK_AFTER_SECONDS:
            mark.mild, mark.sought, dealer.moved = mild, time.time(), True
            dealer._move_to(dealer._queued(dealer._open, 1))
            dealer._begun(AHEAD)
        return dealer

    def next_runs(self, count: int) -> list[list[int]]:
        """At least `count` items if there are so many. Each run is one item, or the sentences of one post."""
        self.moved = True
        posts: dict[int, int] = {}
        for lane in (self._begun, self._top, self._past_bookmark):
            if len(posts) < count:
                posts.update((item_id, post_id) for item_id, post_id, *_ in lane(count))
        if self.hand.project.item_kind != Item.Kind.SENTENCE:
            return [[item_id] for item_id in posts]
        runs: list[list[int]] = []
        whole = (
            "SELECT item.id FROM annotation_item item WHERE item.post_id = %(post)s"
            f" AND NOT item.id > %(visible_through)s AND {self._free}"
            f" ORDER BY item.start LIMIT {MAX_SENTENCES}"
        )
        for post_id in dict.fromkeys(posts.values()):
            if sum(map(len, runs)) < count:
                runs.append(self.hand.ids(whole, post=post_id))
        return runs

    def save(self) -> None:
        if self.moved:
            self.hand.run(_SAVE, **{name: getattr(self.bookmark, name) for name in _FIELDS})

    @property
    def _open(self) -> str:
        """Leases do not count here: they come back."""
        return f"{MILD} AND {UNANSWERED}" if self.bookmark.mild else UNANSWERED

    @property
    def _free(self) -> str:
        return f"{self._open} AND {HAS_ROOM} AND {NOT_HELD}"

    def _begun(self, count: int) -> list[tuple[int, ...]]:
        """Oldest first, whatever their priority has become."""
        mark = self.bookmark
        if mark.mild:
            return []
        # Those that are leased stay on the list, since they may come back.
        found = self._still_begun(list(map(int, mark.begun.split())))
        more = True
        while more and sum(free for _, free in found.values()) < count:
            # An item comes once for each of its votes.
            voted_on, more = self._read_votes(count * self.hand.project.annotations_per_item)
            found |= self._still_begun([item_id for item_id in voted_on if item_id not in found])
        mark.begun = " ".join(map(str, found))
        return [(item_id, post_id) for item_id, (post_id, free) in found.items() if free]

    def _still_begun(self, item_ids: list[int]) -> dict[int, tuple[int, bool]]:
        """In the same order, each with its post and whether it can be dealt now."""
        if not item_ids:
            return {}
        rows = self.hand.run(
            f"SELECT item.id, item.post_id, {HAS_ROOM} AND {NOT_HELD} FROM annotation_item item"
            f" WHERE item.id IN ({', '.join(map(str, item_ids))}) AND item.needed + 0 > 0 AND {UNANSWERED}"
        )
        found = {item_id: (post_id, bool(free)) for item_id, post_id, free in rows}
        return {item_id: found[item_id] for item_id in item_ids if item_id in found}

    def _read_votes(self, count: int) -> tuple[list[int], bool]:
        """The items of the next votes that this person could add to, and whether there may be more."""
        [last] = self.hand.ids("SELECT coalesce(max(id), 0) FROM annotation_annotation")
        votes = self.hand.run(
            "SELECT vote.id, vote.item_id FROM annotation_annotation vote"
            " WHERE vote.id >= %(first)s AND vote.annotator_id <> %(annotator)s"
            " AND (SELECT count(*) FROM annotation_item item WHERE item.id = vote.item_id"
            f"   AND vote.current AND vote.label_id IS NOT NULL AND {WAITING} AND {UNANSWERED}) > 0"
            " ORDER BY vote.id LIMIT %(count)s",
            first=self.bookmark.annotation,
            count=count,
        )
        more = len(votes) == count
        self.bookmark.annotation = (votes[-1][0] if more else last) + 1
        return [item_id for _, item_id in votes], more

    def _top(self, count: int) -> list[tuple[int, ...]]:
        """Both databases keep the inner order. Asked to sort again, they would test every one of the rows."""
        return self.hand.run(
            "SELECT item.id, item.post_id FROM ("
            "   SELECT id, post_id, needed, priority, harm FROM annotation_item item"
            f"  WHERE {WAITING} {_IN_ORDER} LIMIT {TOP}"
            f") item WHERE {self._free} LIMIT %(count)s",
            count=count,
        )

    def _past_bookmark(self, count: int) -> list[tuple[int, ...]]:
        self._move_to(self._onwards(self._open, 1))
        return self._onwards(self._free, count)

    def _onwards(self, condition: str, count: int) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = []
        for stretch in _ONWARDS:
            if self.bookmark.item and len(found) < count:
                found += self._queued(f"{stretch} AND {condition}", count)
        return found

    def _queued(self, condition: str, count: int) -> list[tuple[int, ...]]:
        return self.hand.run(
            "SELECT item.id, item.post_id, item.priority FROM annotation_item item"
            f" WHERE {WAITING} AND {condition} {_IN_ORDER} LIMIT %(count)s",
            item=self.bookmark.item,
            priority=self.bookmark.priority,
            count=count,
        )

    def _move_to(self, found: list[tuple[int, ...]]) -> None:
        self.bookmark.item, _, self.bookmark.priority = found[0] if found else (0, 0, 0)
