"""Scoring tokens: making, finding and rate-limiting them."""

import secrets
import threading
import time
from dataclasses import dataclass

from django.db import connection

from annotation.messages import Refusal
from annotation.models import Project
from annotation.people.tokens import SCORING_PREFIX, digest
from modeling.models.filters import POSTS_A_MINUTE, ScoringToken

MAX_NAME_LENGTH = 100
MAX_POSTS_A_MINUTE = 1_000_000_000
# By hand, because the ORM takes ten times as long to build it as the database takes to answer.
_PROJECT_OF = f"""
    SELECT project.id, project.slug, project.task, token.posts_a_minute
    FROM {Project._meta.db_table} project
    JOIN {ScoringToken._meta.db_table} token ON token.project_id = project.id
    WHERE token.digest = %s
"""

_lock = threading.Lock()
# By digest: the posts that still count against the limit, and when that was worked out.
_spent: dict[str, tuple[float, float]] = {}


@dataclass(frozen=True)
class Caller:
    """A request's valid token."""

    project: Project
    """With its id, slug and task. Any other field is read on first use."""
    digest: str
    posts_a_minute: int

    def spend(self, posts: int) -> float:
        """Counts them, and returns the seconds until there is room for another. Each process counts alone."""
        rate = self.posts_a_minute / 60
        with _lock:
            now = time.monotonic()
            spent, then = _spent.get(self.digest, (0.0, now))
            spent = max(0.0, spent - (now - then) * rate) + posts
            _spent[self.digest] = spent, now
        return max(0.0, (spent + 1 - self.posts_a_minute) / rate)


def create_token(
    project: Project, name: str = "", posts_a_minute: int = POSTS_A_MINUTE
) -> tuple[ScoringToken, str]:
    """With its secret, which cannot be read again."""
    if len(name) > MAX_NAME_LENGTH or not " ".join(name.split()).isprintable():
        raise Refusal("A token's name has up to %(limit)s printable characters.", limit=MAX_NAME_LENGTH)
    if not 1 <= posts_a_minute <= MAX_POSTS_A_MINUTE:
        raise Refusal("A token's limit is from 1 to %(limit)s posts a minute.", limit=MAX_POSTS_A_MINUTE)
    secret = SCORING_PREFIX + secrets.token_urlsafe(32)
    token = project.scoring_tokens.create(
        name=" ".join(name.split()), digest=digest(secret), ending=secret[-4:], posts_a_minute=posts_a_minute
    )
    return token, secret


def revoke_token(project: Project, token_id: int) -> None:
    if not project.scoring_tokens.filter(id=token_id).delete()[0]:
        raise Refusal("This project has no token number %(number)s.", number=token_id)


def caller_with(secret: str) -> Caller | None:
    """Always read afresh, so that revoking a token stops it in every process at once."""
    key = digest(secret)
    with connection.cursor() as cursor:
        cursor.execute(_PROJECT_OF, [key])
        row = cursor.fetchone()
    return row and Caller(Project.from_db(connection.alias, ["id", "slug", "task"], row[:3]), key, row[3])
