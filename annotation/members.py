"""Who belongs to a project, and under which name they label."""

from itertools import count

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotator, Lease, Membership, Project, Role, User


def annotator_of(project: Project, user: User) -> Annotator:
    """Made on first use. A namesake from an imported file stays another person."""
    try:
        return Annotator.objects.get(project=project, user=user)
    except Annotator.DoesNotExist:
        with locked(project):
            names = (user.username if number == 1 else f"{user.username} ({number})" for number in count(1))
            name = next(name for name in names if not project.annotators.filter(name=name).exists())
            return Annotator.objects.get_or_create(project=project, user=user, defaults={"name": name})[0]


def change_role(membership: Membership, role: Role) -> None:
    with locked(membership.project):
        if role != Role.OWNER:
            _keep_an_owner(membership)
        membership.role = role
        membership.save()


def remove_member(membership: Membership) -> None:
    """Their labels stay."""
    with locked(membership.project):
        _keep_an_owner(membership)
        Lease.objects.filter(annotator__project=membership.project, annotator__user=membership.user).delete()
        membership.delete()


def _keep_an_owner(leaving: Membership) -> None:
    others = leaving.project.memberships.filter(role=Role.OWNER).exclude(id=leaving.id)
    if leaving.role == Role.OWNER and not others.exists():
        raise Refusal("A project needs an owner. Make someone else an owner first.")
