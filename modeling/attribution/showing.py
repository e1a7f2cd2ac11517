"""A candidate author as a page shows them."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from modeling.attribution.names import VIEW_NAMES

if TYPE_CHECKING:
    from modeling.attribution.scoring import Candidate

_MARKED_CHARACTERS = 3000


def shown(candidate: "Candidate", text: str) -> dict[str, Any]:
    """The text is cut at the evidence here, because a browser counts an emoji as two characters."""
    opening = text[:_MARKED_CHARACTERS] + "…" * (len(text) > _MARKED_CHARACTERS)
    marked = {at for each in candidate.evidence for span in each.spans for at in range(*span)}
    runs = groupby(range(len(opening)), marked.__contains__)
    return {
        "author": candidate.author,
        "score": candidate.score,
        "evidence": [
            (
                each.feature.replace("\n", "↵").replace(" ", "␣").replace("　", "□"),
                VIEW_NAMES[each.view],
                each,
            )
            for each in candidate.evidence
        ],
        "parts": [(is_marked, "".join(opening[at] for at in places)) for is_marked, places in runs],
    }
