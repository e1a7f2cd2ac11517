"""The sample project: invented posts, labelled by a language model."""

from itertools import count
from pathlib import Path

from django.utils.translation import gettext as _

from annotation.importing import import_file
from annotation.models import Project, Role, User
from annotation.projects import create_project

POSTS = Path(__file__).parent / "samples" / "harmful.jsonl"


def sample_project(user: User) -> Project:
    """Each person gets one of their own."""
    project = Project.objects.filter(
        is_sample=True, memberships__user=user, memberships__role=Role.OWNER
    ).first()
    if project is None:
        names = (_("Sample") if number == 1 else f"{_('Sample')} {number}" for number in count(1))
        project = create_project(
            next(name for name in names if not Project.objects.filter(name=name).exists()), "harmful", user
        )
        project.is_sample = True
        project.save(update_fields=["is_sample"])
    if not project.item_count:
        import_file(project, POSTS, by=user)
        project.refresh_from_db()
    return project
