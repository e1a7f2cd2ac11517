"""Who belongs to a project, and under which name they label."""

from itertools import count

from django.core.exceptions import ValidationError

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotator, Membership, Project, Role, User
from annotation.people.accounts import password_link, return_items
from annotation.statements import fetch


def annotator_of(project: Project, user: User) -> Annotator:
    """Made on first use. A namesake from an imported file stays another person."""
    if found := fetch(Annotator, "WHERE project_id = %s AND user_id = %s", [project.id, user.id]):
        return found[0]
    with locked(project):
        names = (user.username if number == 1 else f"{user.username} ({number})" for number in count(1))
        name = next(name for name in names if not project.annotators.filter(name=name).exists())
        return Annotator.objects.get_or_create(project=project, user=user, defaults={"name": name})[0]


def add_member(project: Project, name: str, role: Role, by: User) -> tuple[Membership, str | None]:
    """A new name makes an account, and then the secret of the link that sets its password comes back too."""
    name = User.normalize_username(name)
    with locked(project):
        user = (
            User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()
        )
        if user is None:
            membership = project.memberships.create(user=_new_account(name), role=role)
            return membership, password_link(membership.user, by)
        if project.memberships.filter(user=user).exists():
            raise Refusal("“%(name)s” is already a member.", name=user.username)
        # Adding a stranger would give the owner a say over their password.
        owned = by.memberships.filter(role=Role.OWNER).values("project")
        if not (by.is_superuser or user.memberships.filter(project__in=owned).exists()):
            raise Refusal("Someone outside your projects has that name. Invite them, or choose another name.")
        return project.memberships.create(user=user, role=role), None


def _new_account(name: str) -> User:
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Refusal("An account's name is made of letters, digits and @ . + - _, with no spaces.") from None
    return User.objects.create_user(name)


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
        return_items(membership.user, membership.project)
        membership.delete()


def _keep_an_owner(leaving: Membership) -> None:
    others = leaving.project.memberships.filter(role=Role.OWNER, user__is_active=True).exclude(id=leaving.id)
    if leaving.role == Role.OWNER and leaving.user.is_active and not others.exists():
        raise Refusal("A project needs an owner. Make someone else an owner first.")
