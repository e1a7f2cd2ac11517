"""Handing submitted posts to moderators, ahead of the rest of the review queue."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import orjson
from django.db.models import Count, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from annotation.deciding.review_tabs import Tab
from annotation.deciding.reviewing import HAND
from annotation.labelling.exposure import LIKELY_FROM
from annotation.labelling.leases import LEASE_TIME
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Item, Project, Source, User
from modeling.models.moderation import WAITING, Submission
from modeling.moderation.parts import Choices, Part, parts_of
from modeling.moderation.submitting import AFTER, BEFORE

REASONS = {reason.name.lower(): reason for reason in Submission.Reason}


@dataclass(frozen=True)
class Case:
    submission: Submission
    answer: dict[str, Any]
    parts: list[Part]
    # The forum has sent another text for this post since.
    edited: bool

    @property
    def reason(self) -> str:
        return Submission.Reason(self.submission.reason or 0).name.lower()

    @property
    def before(self) -> str:
        return str((self.submission.post.extra or {}).get(BEFORE, ""))

    @property
    def after(self) -> str:
        return str((self.submission.post.extra or {}).get(AFTER, ""))

    @property
    def likely_abuse(self) -> bool:
        """An unmeasured filter's “allow” is no assurance."""
        cleared = self.answer["verdict"] == "allow" and self.answer["run"]
        return not cleared or self.answer["risk"] >= LIKELY_FROM

    def stretches(self) -> list[tuple[Part | None, list[tuple[str, bool]]]]:
        """The whole text, part by part, each in pieces that are a reason or are not."""
        text, suspect = self.submission.post.text, [part for part in self.parts if part.suspect]
        marked = bytearray(len(text))
        for judged in self.answer["sentences"] or [self.answer]:
            # The reasons for a harmless label would read as accusations.
            if any(
                part.start < judged.get("end", len(text)) and judged.get("start", 0) < part.end
                for part in suspect
            ):
                for why in judged["reasons"]:
                    if why["weight"] > 0 and why["end"] <= len(text):
                        marked[why["start"] : why["end"]] = b"\1" * (why["end"] - why["start"])
        parts = {(part.start, part.end): part for part in self.parts}
        stretches = []
        for start, end in pairwise(sorted({0, len(text)}.union(*parts))):
            cuts = [start, *(at for at in range(start + 1, end) if marked[at] != marked[at - 1]), end]
            pieces = [(text[left:right], bool(marked[left])) for left, right in pairwise(cuts)]
            stretches.append((parts.get((start, end)), pieces))
        return stretches


def waiting(project: Project) -> QuerySet[Submission]:
    return project.submissions.filter(WAITING)


def waiting_counts(project: Project) -> dict[str, int]:
    counts = dict(waiting(project).values_list("reason").annotate(Count("id")))
    return {key: counts.get(reason, 0) for key, reason in REASONS.items()}


def require_none_held(source: Source) -> None:
    """Without its ruling, a held post would stay hidden on the forum for ever."""
    if count := waiting(source.project).filter(reason=Submission.Reason.HELD, post__source=source).count():
        raise Refusal(
            "Held posts of this file still wait for a ruling (%(count)s), and would stay hidden on the "
            "forum. Rule on them under “Review” first.",
            count=count,
        )


def tabs(project: Project) -> list[Tab]:
    if not project.traffic.exists():
        return []
    counts = waiting_counts(project)
    return [Tab(key, REASONS[key].label, size) for key, size in counts.items() if size or key != "watched"]


def draw_submissions(
    project: Project, reviewer: User, only: str = "", passed: Collection[int] = (), closing: bool = False
) -> list[Case]:
    """The longest waiting that no other reviewer holds. What the reviewer held before is given back."""
    now = timezone.now()
    wanted = waiting(project).exclude(id__in=passed)
    with locked(project):
        # By reviewer alone, or SQLite walks all the project's submissions.
        held = Submission.objects.filter(reviewer=reviewer).values_list("id", "project_id")
        mine = [id_ for id_, owner in held if owner == project.id]
        Submission.objects.filter(id__in=mine).update(reviewer=None, expires=None)
        if closing or (only and only not in REASONS):
            return []
        free = (wanted.filter(reason=REASONS[only]) if only else wanted).exclude(expires__gte=now)
        ids = list(free.order_by("reason", "id").values_list("id", flat=True)[:HAND])
        # The one on the screen stays there, though a more urgent post has come.
        kept = Submission.objects.filter(WAITING, id__in={*mine} - {*passed}).order_by("reason", "id")
        leased = [*ids, *kept.values_list("id", flat=True)[:HAND]]
        Submission.objects.filter(id__in=leased).update(reviewer=reviewer, expires=now + LEASE_TIME)
    drawn = list(Submission.objects.filter(id__in=ids).select_related("post").order_by("reason", "id"))
    if not drawn:
        return []
    choices = Choices.of(project)
    revisions = list(
        project.submissions.filter(name__in=[each.name for each in drawn]).values_list("name", "id")
    )
    return [
        Case(
            each,
            orjson.loads(each.answer),
            parts_of(project, each, choices),
            any(name == each.name and id_ > each.id for name, id_ in revisions),
        )
        for each in drawn
    ]


def draw_cards(
    project: Project, reviewer: User, only: str, passed: Collection[int], closing: bool
) -> list[str]:
    if not project.traffic.exists():
        return []
    shared = {"project": project, "by_sentence": project.item_kind == Item.Kind.SENTENCE}
    return [
        render_to_string("modeling/moderation/case.html", shared | {"case": case})
        for case in draw_submissions(project, reviewer, only, passed, closing)
    ]
