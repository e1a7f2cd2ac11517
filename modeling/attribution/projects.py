from annotation.access import Visitor, access_project
from annotation.messages import Refusal
from annotation.models import Project, Role


def access_attribution(user: Visitor, slug: str) -> Project:
    """A project whose authors this user may rank."""
    project = access_project(user, slug, Role.RESEARCHER)
    if project.task != "attribution":
        raise Refusal("Only a project of the task “attribution” can rank authors.")
    return project
