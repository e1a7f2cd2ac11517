"""The texts that a run ranked wrongly. They are too many for its report, so they have a file."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson

from annotation.models import Item, Job, Label
from modeling.models import Run
from modeling.runs.run_files import write_file
from modeling.runs.subsets import subset_ids, surviving_items

_NAME = "misses"
_EXCERPT = 1500


@dataclass(frozen=True)
class Excerpt:
    author: Label
    posts: int
    opening: list[tuple[Item, str]]
    """Its first posts, unless they have been deleted since."""


def write_misses(job: Job, misses: list[dict[str, Any]]) -> str:
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **{_NAME: np.frombuffer(orjson.dumps(misses), np.uint8)})
    return write_file(job, "npz", file.getvalue())


def read_misses(run: Run, author: str = "") -> list[dict[str, Any]]:
    misses = orjson.loads(subset_ids(run, _NAME).tobytes())
    return [miss for miss in misses if author in ("", miss["text"]["key"])]


def with_texts(run: Run, misses: Sequence[dict[str, Any]], authors: dict[str, Label]) -> list[dict[str, Any]]:
    sides = ("text", "stranger")
    items = surviving_items(run, [each for miss in misses for side in sides for each in miss[side]["items"]])

    def excerpt(text: dict[str, Any]) -> Excerpt:
        opening, room = [], min(_EXCERPT, run.report["length"])
        for item in (items[each] for each in text["items"] if each in items):
            if room > 0:
                opening.append((item, item.post.text[:room] + "…" * (len(item.post.text) > room)))
            room -= len(item.post.text) + 1
        return Excerpt(authors[text["key"]], text["posts"], opening)

    return [miss | {"sides": [excerpt(miss[side]) for side in sides]} for miss in misses]
