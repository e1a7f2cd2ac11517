"""The items that each pattern matched in a run, and those of each kind of sarcasm."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from annotation.messages import Refusal
from annotation.models import Item
from modeling.models import Run
from modeling.runs.run_files import open_file

if TYPE_CHECKING:
    import numpy as np

# No pattern can have this name.
ANY_PATTERN = "/"
NO_KIND = "unspecified"


def pattern_subset(key: str) -> str:
    return f"pattern-{quote(key, safe='')}"


def kind_subset(key: str) -> str:
    return f"kind-{key}"


def subset_ids(run: Run, name: str) -> "np.ndarray":
    import numpy as np

    if run.subsets_file:
        with open_file(run.subsets_file) as file, np.load(file, allow_pickle=False) as subsets:
            if name in subsets.files:
                return subsets[name]
    raise Refusal("This run has no such pattern or kind.")


def described_pattern(run: Run, key: str) -> dict[str, Any] | None:
    """As it was in the run."""
    return next((each for each in run.report.get("patterns", {}).get("each", []) if each["key"] == key), None)


def surviving_items(run: Run, ids: Sequence[int]) -> dict[int, Item]:
    """An item may have gone since the run, with its import or when its sentence was cut anew."""
    return Item.objects.of(run.project).select_related("post", "label").in_bulk(ids)
