"""Django's database sessions and its sign-in, with the two reads that every request makes in plain SQL."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.utils import timezone

from annotation.models import User
from annotation.statements import fetch, run, stored_time


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        found = run(
            "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s",
            [self.session_key, stored_time(timezone.now())],
        )
        return self.decode(found[0][0]) if found else super().load()


class Accounts(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(iter(fetch(User, "WHERE id = %s AND is_active", [user_id])), None)
