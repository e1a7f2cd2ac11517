"""What a project that does not label blind shows beside an item."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from annotation.deciding.consensus import votes
from annotation.models import Annotator, Item, Project, Role


@dataclass(frozen=True)
class Hint:
    """Labels by id. The voters stay unnamed."""

    suggestion: int | None
    votes: list[int]


def sees_the_model(project: Project) -> bool:
    """Whether this member may be told a model's label for a text, which could be one that they label."""
    return project.role >= Role.REVIEWER or project.shows_suggestions


def hints(project: Project, annotator: Annotator, item_ids: Collection[int]) -> dict[int, Hint]:
    """Only for the items that have something to show."""
    if not (project.shows_suggestions or project.shows_votes):
        return {}
    cast = defaultdict(list)
    if project.shows_votes:
        others = votes(project).filter(item_id__in=item_ids).exclude(annotator=annotator).order_by("id")
        for item_id, label_id in others.values_list("item_id", "label_id"):
            cast[item_id].append(label_id)
    found = {}
    items = Item.objects.filter(id__in=item_ids).values_list(
        "id", "suggestion_id", "needed", "gold__practice"
    )
    for item_id, suggestion, needed, practice in items:
        # A hidden check with a full set of votes would stand out.
        shown = cast[item_id] if needed else cast[item_id][: project.annotations_per_item - 1]
        hint = Hint(suggestion if project.shows_suggestions else None, shown)
        if not practice and (hint.suggestion or hint.votes):
            found[item_id] = hint
    return found
