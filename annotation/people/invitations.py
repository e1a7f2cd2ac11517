"""One-time links that admit a person to a project, or create the site's first account."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.models import Invitation, Membership, Project, Role, User
from annotation.people.accounts import spent_link
from annotation.people.tokens import digest

LIFETIME = timedelta(days=7)


def invite(project: Project | None, role: Role) -> str:
    secret = secrets.token_urlsafe(24)
    expires = timezone.now() + LIFETIME
    Invitation.objects.create(project=project, role=role, digest=digest(secret), expires=expires)
    return secret


def first_account_secret() -> str | None:
    """A new link while no account exists. Several web processes may each print one, so all stay good."""
    return None if User.objects.exists() else invite(None, Role.OWNER)


def open_invitation(secret: str) -> Invitation:
    invitation = Invitation.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()
    if invitation is None or (invitation.project is None and User.objects.exists()):
        raise spent_link()
    return invitation


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Saves `user`, who may be new. An invitation never lowers a member's role."""
    spent = Q(id=invitation.id) if invitation.project else Q(project=None)
    deleted, _ = Invitation.objects.filter(spent).delete()
    if not deleted:
        raise spent_link()
    user.is_superuser = user.is_superuser or invitation.project is None
    user.save()
    if invitation.project:
        membership, _ = Membership.objects.get_or_create(
            project=invitation.project, user=user, defaults={"role": invitation.role}
        )
        membership.role = max(membership.role, invitation.role)
        membership.save()
