"""The rows that nothing may learn from."""

from django.db.models import Q

from annotation.locked_rows import current_lock, locked_items
from annotation.models import Project


def locked_filter(project: Project) -> Q:
    """On `Item`: those of the locked test set, later posts of its threads included. None without one."""
    return locked_items(current_lock(project))
