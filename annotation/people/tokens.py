"""Secrets that are shown once and stored only as a digest."""

import hashlib
import secrets

from annotation.models import Token, User

SCORING_PREFIX = "mws_"


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(user: User, name: str) -> str:
    secret = f"mwk_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def token_owner(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(secret), is_active=True).first()
