"""Setting one person's labels aside, and bringing them back."""

from annotation.consensus import settle
from annotation.locking import locked
from annotation.models import Annotator, User


def set_aside(annotator: Annotator, aside: bool, by: User | None) -> None:
    with locked(annotator.project):
        annotator.set_aside = aside
        annotator.save(update_fields=["set_aside"])
        settle(annotator.project, set(annotator.annotations.values_list("item_id", flat=True)))
