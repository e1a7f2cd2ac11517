"""The one permission check. Pages and the API get a project only through it."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet, Value
from django.http import Http404
from django.utils.translation import gettext as _

from annotation.models import Project, Role, User
from annotation.statements import fetch

Visitor = AbstractBaseUser | AnonymousUser


def signed_in(visitor: Visitor) -> User:
    if not isinstance(visitor, User):
        raise PermissionDenied
    return visitor


def administrator(visitor: Visitor) -> User:
    """For anyone else, the site's own pages do not exist."""
    user = signed_in(visitor)
    if not user.is_superuser:
        raise Http404
    return user


def projects_of(visitor: Visitor) -> QuerySet[Project]:
    """The projects that a user may open, each with their `role`."""
    user = signed_in(visitor)
    if user.is_superuser:
        return Project.objects.annotate(role=Value(Role.OWNER.value))  # type: ignore[no-redef]
    return Project.objects.filter(memberships__user=user).annotate(role=F("memberships__role"))  # type: ignore[no-redef]


def access_project(visitor: Visitor, slug: str, role: Role) -> Project:
    """An outsider gets the same answer as for a project that does not exist."""
    user = signed_in(visitor)
    member = "(SELECT role FROM annotation_membership WHERE project_id = this.id AND user_id = %s)"
    found = fetch(Project, "WHERE slug = %s", [user.id, slug], role=member)
    if not (found and (user.is_superuser or found[0].role)):
        raise Http404
    [project] = found
    project.role = Role.OWNER if user.is_superuser else Role(project.role)
    if project.role < role:
        raise PermissionDenied(
            _("This needs the role “%(role)s”. Ask the project's owner.") % {"role": role.label}
        )
    return project


def may_create_projects(visitor: Visitor) -> bool:
    """Owning a project lets one invite people, so an invited annotator may not start one."""
    user = signed_in(visitor)
    return user.is_superuser or user.memberships.filter(role__gte=Role.RESEARCHER).exists()


def project_creator(visitor: Visitor) -> User:
    if not may_create_projects(visitor):
        raise PermissionDenied(_("Only researchers and owners can create projects."))
    return signed_in(visitor)
