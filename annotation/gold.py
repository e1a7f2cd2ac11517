"""Gold items: those whose final label is trusted enough to measure people by."""

from annotation.consensus import rule
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Gold, Item, Project, User

MAX_EXPLANATION_LENGTH = 2000
MAX_GOLD = 5000


def make_gold(
    project: Project, item: Item, by: User | None, practice: bool = False, explanation: str = ""
) -> Gold:
    """Rules on the final label, so that no later vote can move it. An item that is gold already is edited."""
    if len(explanation) > MAX_EXPLANATION_LENGTH:
        raise Refusal("An explanation can have at most %(limit)s characters.", limit=MAX_EXPLANATION_LENGTH)
    with locked(project):
        item.refresh_from_db(fields=["label", "detail", "origin"])
        if item.label is None:
            raise Refusal("Only an item with a final label can be a gold item. Set its label first.")
        if project.gold.exclude(item=item).count() >= MAX_GOLD:
            raise Refusal("A project can have at most %(limit)s gold items.", limit=MAX_GOLD)
        if item.origin != Item.Origin.RULING:
            rule(project, item, item.label, by, item.detail)
        fields = {"project": project, "practice": practice, "explanation": explanation.strip()}
        return Gold.objects.update_or_create(item=item, defaults=fields)[0]
