"""What a run learnt from and was tested on. It holds no text, so a post that is removed is gone for good."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import orjson
from django.db.models.fields.files import FieldFile

from modeling.runs.run_files import read_file


class Place(NamedTuple):
    """Where an item's text is in its post, and the sentence on each side. A tuple: there may be millions."""

    item: int
    post: int
    start: int | None
    end: int | None
    before_start: int = 0
    before_end: int = 0
    after_start: int = 0
    after_end: int = 0


class FrozenLabel(NamedTuple):
    place: Place
    key: str
    thread: int
    """Its rank among the threads' names, from 1; 0 for none."""
    test: bool
    testable: bool
    kind: str


class FrozenPost(NamedTuple):
    id: int
    author: str
    locked: bool


class FrozenPair(NamedTuple):
    item: int
    references: list[int]
    questioned: int
    different: bool
    known: bool
    """The answer comes from the authors, not from a label."""


@dataclass(frozen=True)
class Frozen:
    label_ids: dict[str, int]
    """By key, in the project's order."""
    lock_id: int | None
    labelled: Sequence[FrozenLabel] = ()
    rules: str = ""
    unlabelled: Sequence[Place] | None = None
    """What the method read without a label. None until a method has asked."""
    withheld: int = 0
    """Labels left out for the sake of the locked test set."""
    marked: bool = False
    """Some posts came marked `test`."""
    posts: Sequence[FrozenPost] = ()
    pairs: Sequence[FrozenPair] = ()

    def post_ids(self) -> set[int]:
        places = (*(row.place for row in self.labelled), *(self.unlabelled or ()))
        return {place.post for place in places} | {post.id for post in self.posts}

    def to_bytes(self) -> bytes:
        return gzip.compress(orjson.dumps(vars(self), default=list), compresslevel=3)

    @classmethod
    def read(cls, file: FieldFile) -> Self:
        stored = read_file(file, lambda content: orjson.loads(gzip.decompress(content)))
        rows = {
            "labelled": [FrozenLabel(Place(*place), *rest) for place, *rest in stored["labelled"]],
            "unlabelled": stored["unlabelled"] and [Place(*place) for place in stored["unlabelled"]],
            "posts": [FrozenPost(*post) for post in stored["posts"]],
            "pairs": [FrozenPair(*pair) for pair in stored["pairs"]],
        }
        return cls(**stored | rows)
