"""Whether there are enough labels to train on. Cheap to import, so that a page can ask."""

from collections.abc import Mapping

from annotation.messages import Refusal

FOLDS = 5


def require_enough(counts: Mapping[str, int]) -> None:
    """Two labels need an item for each fold. `counts` has every label's name and its training items."""
    if len(counts) < 2:
        raise Refusal("Training needs two labels to tell apart. Add labels in the project's settings.")
    (first, most), (second, next_most) = sorted(counts.items(), key=lambda pair: -pair[1])[:2]
    if most < FOLDS:
        raise Refusal(
            "Training needs %(needed)s items for each of two labels. "
            "Label %(first_more)s more as “%(first)s” and %(second_more)s more as “%(second)s”.",
            needed=FOLDS,
            first=first,
            first_more=FOLDS - most,
            second=second,
            second_more=FOLDS - next_most,
        )
    if next_most < FOLDS:
        raise Refusal(
            "Training needs %(needed)s items for each of two labels, and only “%(first)s” has enough. "
            "Label %(more)s more as “%(second)s”.",
            needed=FOLDS,
            first=first,
            second=second,
            more=FOLDS - next_most,
        )
