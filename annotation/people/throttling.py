"""Slowing the guessing of passwords, without letting the guesser lock anyone out.

A browser that has signed in to an account carries a signed cookie, and is counted by itself from then on
(OWASP's "device cookies"). Nothing that others try touches it.
"""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.messages import Refusal
from annotation.models import User
from annotation.models.sign_in import SignInAttempt

MINUTES = 15
OF_A_NAME_FROM_A_SOURCE = 8
OF_A_NAME = 40
FROM_A_SOURCE = 200
KNOWN_FOR = timedelta(days=365)


def begin_attempt(request: HttpRequest, name: str) -> SignInAttempt:
    """Written before it is counted, so that simultaneous guesses cannot all pass."""
    now, attempts = timezone.now(), SignInAttempt.objects
    user = User.objects.filter(username=name).first()
    browser = user and request.get_signed_cookie(_cookie(user), None, user.password, KNOWN_FOR)
    source = _digest(browser or request.META.get("REMOTE_ADDR", ""))
    attempts.filter(at__lt=now - timedelta(minutes=MINUTES)).delete()
    attempt = attempts.create(name=_digest(name), source=source, at=now)
    crowded = not browser and (
        attempts.filter(name=attempt.name).count() > OF_A_NAME
        or attempts.filter(source=source).count() > FROM_A_SOURCE
    )
    if crowded or _alike(attempt).count() > OF_A_NAME_FROM_A_SOURCE:
        # A refused attempt does not lengthen the wait.
        attempt.delete()
        raise Refusal(
            "Too many failed attempts. Wait %(minutes)s minutes, or ask a project's owner for a link "
            "to set a new password.",
            minutes=MINUTES,
        )
    return attempt


def succeed(attempt: SignInAttempt) -> None:
    _alike(attempt).delete()


def remember_browser(response: HttpResponse, user: User) -> HttpResponse:
    """Signed with the password's hash, so a new password makes strangers of all other browsers."""
    response.set_signed_cookie(
        _cookie(user),
        secrets.token_hex(16),
        user.password,
        max_age=KNOWN_FOR,
        path=reverse("sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _alike(attempt: SignInAttempt) -> QuerySet[SignInAttempt]:
    return SignInAttempt.objects.filter(name=attempt.name, source=attempt.source)


def _cookie(user: User) -> str:
    return f"miwake_known_{user.id}"


def _digest(value: str) -> str:
    return salted_hmac("miwake.sign-in", value, algorithm="sha256").hexdigest()
