"""Disabling and deleting accounts, and links that set a password. `by` is None for a command."""

import secrets
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.messages import Refusal
from annotation.models import Lease, Membership, Project, Role, User
from annotation.models.sign_in import PasswordLink, SiteBlock
from annotation.people.tokens import digest

LINK_LIFETIME = timedelta(days=2)


def named_account(name: str) -> User:
    if user := User.objects.filter(username=name).first():
        return user
    raise Refusal("There is no account “%(name)s”.", name=name[:150])


def may_manage(by: User | None, user: User) -> bool:
    return by is None or managed_by(by).filter(id=user.id).exists()


def managed_by(by: User) -> QuerySet[User]:
    """Whoever sets a password can act as the account, so they must own every project that it can open."""
    others = User.objects.exclude(id=by.id) if by.is_active else User.objects.none()
    if by.is_superuser:
        return others
    owned = by.memberships.filter(role=Role.OWNER).values("project")
    theirs = Membership.objects.filter(user=OuterRef("id"))
    blocked = SiteBlock.objects.filter(user=OuterRef("id"))
    return others.filter(
        Exists(theirs), ~Exists(theirs.exclude(project__in=owned)), ~Exists(blocked), is_superuser=False
    )


def password_link(user: User, by: User | None) -> str:
    """The secret of a new link, which replaces the one before. The old password works until it is used."""
    _require_say(by, user)
    if not user.is_active:
        raise Refusal("This account is disabled. Enable it first.")
    secret = secrets.token_urlsafe(24)
    values = {"by": by, "digest": digest(secret), "expires": timezone.now() + LINK_LIFETIME}
    PasswordLink.objects.update_or_create(user=user, defaults=values)
    return secret


def open_password_link(secret: str) -> PasswordLink:
    """The account may have gained rights since the link was made, or its maker lost them."""
    link = PasswordLink.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()
    if link is None or not may_manage(link.by, link.user):
        raise spent_link()
    return link


@transaction.atomic
def set_password(link: PasswordLink, password: str) -> User:
    """Whoever had the old password may have made tokens with it, so these go too."""
    if not PasswordLink.objects.filter(digest=link.digest).delete()[0]:
        raise spent_link()
    link.user.set_password(password)
    link.user.save(update_fields=["password"])
    link.user.tokens.all().delete()
    return link.user


def spent_link() -> Refusal:
    return Refusal("This link has been used or has expired. Sign in, or ask for a new one.")


@transaction.atomic
def set_disabled(user: User, disabled: bool, by: User | None) -> None:
    """Their labels, and their places in projects, stay."""
    _require_say(by, user)
    if disabled:
        _shut_out(user)
    user.is_active = not disabled
    user.save(update_fields=["is_active"])
    if disabled and (by is None or by.is_superuser):
        SiteBlock.objects.get_or_create(user=user)
    else:
        SiteBlock.objects.filter(user=user).delete()


@transaction.atomic
def delete_account(user: User, by: User | None) -> None:
    """Their labels stay, under their name."""
    _require_say(by, user)
    _shut_out(user)
    user.delete()


def return_items(user: User, project: Project) -> None:
    """Give back what waits in their tabs."""
    Lease.objects.filter(annotator__project=project, annotator__user=user).delete()
    project.disputes.filter(reviewer=user).update(reviewer=None, expires=None)


def _require_say(by: User | None, user: User) -> None:
    if by == user:
        raise Refusal("This is your own account. Another administrator or owner must do that.")
    if not may_manage(by, user):
        raise Refusal("Only the administrator can do that to “%(name)s”.", name=user.username)


def _shut_out(user: User) -> None:
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(id=user.id)
    if user.is_superuser and not others.exists():
        raise Refusal("The site needs its administrator.")
    for project in Project.objects.all() if user.is_superuser else _projects(user):
        return_items(user, project)
    user.tokens.all().delete()
    PasswordLink.objects.filter(Q(user=user) | Q(by=user)).delete()
    # Otherwise a stolen session would come back to life with the account.
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.id):
            session.delete()


def _projects(user: User) -> list[Project]:
    return list(Project.objects.filter(memberships__user=user))
