"""Stand-ins for people's names: the same throughout a project, and unrelated between projects."""

import hmac
import re
from functools import lru_cache
from typing import Any

from django.utils.crypto import salted_hmac

from annotation.formats.cells import as_cell
from annotation.formats.columns import NAMES, PAIR_NAMES, QUESTIONED_NAMES, fold
from annotation.importing.authors import names_nobody
from annotation.labels import labels_are_authors
from annotation.models import Project

POSTER_COLUMNS = {
    *(*NAMES["author"], *PAIR_NAMES["reference_author"], *QUESTIONED_NAMES["author"]),
    *(
        "name",
        "名前",
        "authorname",
        "screenname",
        "handle",
        "nickname",
        "account",
        "コテハン",
        "trip",
        "トリップ",
    ),
    *("mail", "email", "メール", "メール欄", "メールアドレス", "ip", "host", "ワッチョイ", "id"),
}
# The ids that an import makes are digests of the text and the author, against which names could be tried.
MADE_ID = re.compile(r"(?:h|reference-)[0-9a-f]{16}(?:-\d+)?")
POSTER_IN_TIME = re.compile(r"\s*(?:ID|BE|HOST|発信元)[:：].*", re.DOTALL)


def project_key(project: Project, purpose: str) -> bytes:
    """Names are few and easy to guess, so a digest of one hides it only if its key is secret."""
    return salted_hmac(f"miwake.{purpose}", str(project.id), algorithm="sha256").digest()


class Pseudonyms:
    def __init__(self, project: Project) -> None:
        self._key = project_key(project, "pseudonyms")
        self._labels = ("label", "rule_label") if labels_are_authors(project) else ()
        self._stand_in = lru_cache(maxsize=10_000)(self._make)

    def annotator(self, name: str) -> str:
        return self._stand_in("annotator", name)

    def author(self, name: str) -> str:
        """Empty for a mark such as ??? or 名無しさん, which would make many posters look like one."""
        return self._stand_in("author", name)

    def row(self, row: dict[str, Any]) -> dict[str, Any]:
        """An export's row with stand-ins in every column that names a person. Texts stay as they are."""
        author, hidden = row.get("author"), dict(row)
        for column, value in row.items():
            if value is None or column in ("id", "text", "post", "references"):
                continue
            role = _role_of(column)
            if role == "annotator":
                hidden[column] = self.annotator(as_cell(value)) or None
            elif (
                role or column in self._labels or (value == author and column not in ("label", "rule_label"))
            ):
                hidden[column] = self.author(as_cell(value)) or None
        if row.get("time"):
            hidden["time"] = POSTER_IN_TIME.sub("", row["time"])
        if "id" in row:
            hidden["id"] = self.post(row["id"], author or "")
        return hidden

    def post(self, id_: str, author: str) -> str:
        """A post's id, replaced only where it could give its author away."""
        telling = MADE_ID.fullmatch(id_) or (len(author) > 2 and author in id_)
        return self._make("post", id_) if telling else id_

    def _make(self, role: str, name: str) -> str:
        if not name or (role == "author" and names_nobody(name)):
            return ""
        return f"{role}-{hmac.digest(self._key, f'{role}:{name}'.encode(), 'sha256').hex()[:16]}"


@lru_cache(maxsize=1000)
def _role_of(column: str) -> str:
    """An export calls a column `author_2` where `author` is taken."""
    names = {fold(column), fold(re.sub(r"_\d+$", "", column))}
    return "annotator" if names & set(NAMES["annotator"]) else "author" if names & POSTER_COLUMNS else ""
