"""Pseudonyms and bans derive from the secret key, so every host of an installation must have the same."""

import logging

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.messages import Refusal
from annotation.models import Pulse

PREFIX = "key-"

log = logging.getLogger(__name__)


@transaction.atomic
def announce_key() -> None:
    """For a web server, whose key is the installation's."""
    if _other_keys().delete()[0]:
        log.warning(
            "The secret key is not the one that this database was last served with. "
            "If that is a mistake, stop and set MIWAKE_SECRET_KEY: pseudonyms and bans depend on it."
        )
    Pulse.objects.get_or_create(name=_fingerprint(), defaults={"at": timezone.now()})


def require_same_key() -> None:
    if _other_keys().exists():
        raise Refusal("This worker's secret key is not the web server's. Give both one MIWAKE_SECRET_KEY.")


def _other_keys() -> QuerySet[Pulse]:
    return Pulse.objects.filter(name__startswith=PREFIX).exclude(name=_fingerprint())


def _fingerprint() -> str:
    return PREFIX + salted_hmac("miwake.fingerprint", "", algorithm="sha256").hexdigest()[:12]
