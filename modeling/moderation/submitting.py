"""Taking a forum's posts: each is screened, stored once, and queued if a moderator should see it."""

import hashlib
import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson
from django.utils import timezone

from annotation.erasing.bans import Bans
from annotation.folding import fold
from annotation.formats import limits
from annotation.formats.cells import to_json
from annotation.formats.records import Record
from annotation.importing.inserting import insert
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Post, Project, Source
from modeling.models.moderation import Inlet, Submission
from modeling.moderation.placing import place
from modeling.moderation.traffic import count_traffic
from modeling.serving.filters import filter_of
from modeling.serving.screening import Incoming, Screening, checked, screen

SOURCE_NAME = "Live filter"
BEFORE, AFTER = "context_before", "context_after"
Key = tuple[str, str]

_dice = random.SystemRandom()


@dataclass(frozen=True)
class Sent:
    id: str
    post: Incoming
    thread: str = ""
    author: str = ""

    @cached_property
    def key(self) -> Key:
        return _digest(f"{self.thread}\0{self.id}"), _digest(self.post.text)

    @property
    def record(self) -> Record:
        context = {
            name: text for name, text in ((BEFORE, self.post.before), (AFTER, self.post.after)) if text
        }
        return Record(0, "", self.post.text, self.id, context, self.thread, author=self.author)


@dataclass(frozen=True)
class Receipt:
    answer: str
    # None if the post has been erased, and so is not stored again.
    submission: int | None = None
    revision: int | None = None
    reason: int | None = None
    ruling: str = ""

    def to_json(self, sent: Sent) -> dict[str, Any]:
        return {
            "id": sent.id,
            "thread": sent.thread,
            "submission": self.submission,
            "revision": self.revision,
            "queued": reason_key(self.reason),
            "ruling": self.ruling or None,
            **orjson.loads(self.answer),
        }


def reason_key(reason: int | None) -> str | None:
    return Submission.Reason(reason).name.lower() if reason else None


def submit(project: Project, posts: Sequence[Sent]) -> list[Receipt]:
    """All are stored, or none. A post that came before gets its first answer again."""
    _check(posts)
    receipts = _known(project, posts)
    fresh: dict[Key, Sent] = {}
    for sent in posts:
        if sent.key not in receipts:
            fresh.setdefault(sent.key, sent)
    if fresh:
        screened = dict(zip(fresh, screen(project, [sent.post for sent in fresh.values()]), strict=True))
        chance = filter_of(project).sample_percent / 100
        with locked(project):
            receipts |= _store(project, fresh, screened, chance)
    return [receipts[sent.key] for sent in posts]


def _check(posts: Sequence[Sent]) -> None:
    checked([sent.post for sent in posts])
    for number, sent in enumerate(posts, 1):
        if not sent.id.strip():
            raise Refusal("Post %(number)s has no id.", number=number)
        if any(
            len(name) > limits.NAME_CHARACTERS or "\0" in name for name in (sent.id, sent.thread, sent.author)
        ):
            raise Refusal(
                "In post %(number)s, the id, thread or author has over %(limit)s characters, or a NUL.",
                number=number,
                limit=limits.NAME_CHARACTERS,
            )
        if len(sent.post) > limits.CELL_CHARACTERS:
            raise Refusal(
                "Post %(number)s has over %(limit)s characters with its context.",
                number=number,
                limit=limits.CELL_CHARACTERS,
            )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _known(project: Project, posts: Collection[Sent]) -> dict[Key, Receipt]:
    """Every revision of these posts."""
    rows = Submission.objects.filter(project=project, name__in={sent.key[0] for sent in posts})
    columns = ("name", "wording", "answer", "id", "revision", "reason", "ruling")
    return {(row[0], row[1]): Receipt(*row[2:]) for row in rows.values_list(*columns)}


def _store(
    project: Project, fresh: Mapping[Key, Sent], screened: Mapping[Key, Screening], chance: float
) -> dict[Key, Receipt]:
    # Again, since another request may have brought the same post while these were scored.
    receipts = _known(project, fresh.values())
    revisions: Counter[str] = Counter()
    for (name, _), receipt in receipts.items():
        revisions[name] = max(revisions[name], receipt.revision or 0)
    answers = {key: orjson.dumps(found).decode() for key, found in screened.items() if key not in receipts}
    records, admitted = {}, Bans(project).admitted_among([fresh[key].record for key in answers])
    for (key, answer), record in zip(answers.items(), admitted, strict=True):
        if record:
            records[key] = record
        else:
            receipts[key] = Receipt(answer)
    if not records:
        return receipts
    post_ids, rows = _posts_for(project, records), []
    for key in records:
        revisions[key[0]] += 1
        rows.append((post_ids[key], *key, answers[key], revisions[key[0]], _reason(screened[key], chance)))
    now = timezone.now()
    fields = ["post_id", "name", "wording", "answer", "revision", "reason"]
    ids = insert(Submission, fields, rows, project=project, chance=chance, created=now)
    for id_, (_, name, wording, answer, revision, reason) in zip(ids, rows, strict=True):
        receipts[name, wording] = Receipt(answer, id_, revision, reason)
    count_traffic(project, now, [screened[key] for key in records])
    place(project)
    return receipts


def _reason(found: Screening, chance: float) -> int | None:
    if found.verdict == "hold":
        return (Submission.Reason.HELD if found.action == "hold" else Submission.Reason.WATCHED).value
    return Submission.Reason.SAMPLED.value if _dice.random() < chance else None


def _posts_for(project: Project, records: Mapping[Key, Record]) -> dict[Key, int]:
    """A post that an import brought is not stored a second time."""
    same_id = Post.objects.filter(
        project=project, external_id__in={record.id for record in records.values()}, source__finished=True
    )
    stored = {row[1:]: row[0] for row in same_id.values_list("id", "thread", "external_id", "text")}
    found = {key: id_ for key, r in records.items() if (id_ := stored.get((r.thread, r.id, r.text)))}
    if new := {key: record for key, record in records.items() if key not in found}:
        source = _source(project, {column for record in new.values() for column in record.extra})
        rows = [
            (r.id, r.text, fold(r.text), r.thread, r.author, to_json(r.extra) if r.extra else None)
            for r in new.values()
        ]
        fields = ["external_id", "text", "folded", "thread", "author", "extra"]
        found |= zip(new, insert(Post, fields, rows, project=project, source=source), strict=True)
    return found


def _source(project: Project, columns: set[str]) -> Source:
    inlet = Inlet.objects.filter(project=project).select_related("source").first()
    if inlet is None:
        source = project.sources.create(name=SOURCE_NAME, finished=True)
        inlet = Inlet.objects.create(project=project, source=source)
    if added := columns - set(inlet.source.columns):
        inlet.source.columns += sorted(added, reverse=True)
        inlet.source.save(update_fields=["columns"])
    return inlet.source
