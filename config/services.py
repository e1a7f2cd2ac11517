"""The database and the broker, from their URLs. A URL may hold a password, so no message repeats one."""

from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

CONNECT_SECONDS = 5


def database(url: str, folder: Path) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "miwake.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                # FULL, because an acknowledged label must outlive a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-16000",
            },
        }
    parts = split_url(url, "postgres", "postgresql")
    if not (parts and parts.path.strip("/")):
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, "
            "with any special character of the password percent-encoded."
        )
    given = environ.Env.db_url_config(url)
    options = {"connect_timeout": CONNECT_SECONDS, **given.get("OPTIONS", {})}
    return {**given, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def broker(url: str, folder: Path) -> str:
    if not url:
        return f"sqla+sqlite:///{folder / 'broker.sqlite3'}"
    parts = split_url(url, "redis", "rediss")
    if not (parts and parts.hostname and (parts.path.removeprefix("/") or "0").isdecimal()):
        raise ImproperlyConfigured(
            "REDIS_URL must look like redis://HOST:6379/0 or redis://:PASSWORD@HOST:6379/0."
        )
    return url


def split_url(url: str, *schemes: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        return parts if parts.scheme in schemes and parts.port != 0 else None
    except ValueError:
        return None
