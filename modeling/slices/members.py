"""The rows that make up one of a run's weak slices."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.messages import Message, Refusal
from annotation.wording import say
from modeling.models import Run, SliceSearch
from modeling.runs.run_files import open_file

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True, eq=False)
class Members:
    name: str
    ids: "np.ndarray"
    """Among the `item_ids` of the run's predictions: for pairs, rows of its cases."""


def members(run: Run, key: str) -> Members:
    import numpy as np

    if search := SliceSearch.objects.filter(run=run).first():
        for each in (each for weak in search.found for each in (weak, *weak["alike"])):
            if each["key"] == key:
                with open_file(search.members_file) as file, np.load(file, allow_pickle=False) as ids:
                    return Members(say(Message(**each["name"])), ids[key])
    raise Refusal("This run has no such slice.")
