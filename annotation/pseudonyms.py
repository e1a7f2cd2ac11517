"""Stand-ins for people's names: the same throughout a project, and unrelated between projects."""

import hmac
from functools import lru_cache

from django.utils.crypto import salted_hmac

from annotation.importing.authors import names_nobody
from annotation.models import Project


def project_key(project: Project, purpose: str) -> bytes:
    """Names are few and easy to guess, so a digest of one hides it only if its key is secret."""
    return salted_hmac(f"miwake.{purpose}", str(project.id), algorithm="sha256").digest()


class Pseudonyms:
    def __init__(self, project: Project) -> None:
        self._key = project_key(project, "pseudonyms")
        self._stand_in = lru_cache(maxsize=10_000)(self._make)

    def annotator(self, name: str) -> str:
        return self._stand_in("annotator", name)

    def author(self, name: str) -> str:
        """Empty for a mark such as ??? or 名無しさん, whose pseudonym would make many posters look like one."""
        return self._stand_in("author", name)

    def _make(self, role: str, name: str) -> str:
        if not name or (role == "author" and names_nobody(name)):
            return ""
        return f"{role}-{hmac.digest(self._key, f'{role}:{name}'.encode(), 'sha256').hex()[:16]}"
