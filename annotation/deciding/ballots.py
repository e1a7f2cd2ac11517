"""All that decides some items' final labels, as it stands in the database.

Every answer is followed by these reads, so they are plain SQL.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import Q

from annotation.deciding.tally import Outcome, Vote, Weights, asked_of, is_split
from annotation.models import Annotation, Project
from annotation.models.reviewing import Weight
from annotation.statements import rows_for

# The settings are read here too, since the caller's project may be older than its lock.
ITEMS = """
    SELECT item.id, item.label_id, item.origin, item.needed, item.detail, item.post_id,
      project.annotations_per_item, project.overlap_percent, project.extra_annotations, project.consensus,
      dispute.reason, twin.original_id
    FROM annotation_item item
    JOIN annotation_project project ON project.id = item.project_id
    LEFT JOIN annotation_dispute dispute ON dispute.item_id = item.id
    LEFT JOIN annotation_copy twin ON twin.item_id = item.id
    WHERE item.id IN ({})
"""
ANSWERS = """
    SELECT answer.item_id, answer.annotator_id, answer.label_id, answer.detail, answer.purpose,
      answer.decides AND NOT answer.skipped, person.name, person.set_aside,
      answer.flagged AND NOT EXISTS (
        SELECT 1 FROM annotation_labelchange WHERE item_id = answer.item_id AND heard >= answer.id
      )
    FROM annotation_annotation answer JOIN annotation_annotator person ON person.id = answer.annotator_id
    WHERE answer.item_id IN ({}) AND answer.current ORDER BY answer.id
"""


@dataclass(slots=True)
class Ballot:
    outcome: Outcome
    asked: int
    extra: int
    weighted: bool
    # Why it is in the review queue now.
    reason: int | None
    original_id: int | None
    votes: list[Vote] = field(default_factory=list)
    # It has a flag that no ruling has answered.
    flagged: bool = False
    # Who answered last, and whether that took a label back.
    last_voter: str = ""
    undone: bool = False


def write_rows(statement: str, rows: Collection[tuple[Any, ...]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(statement, list(rows))


def read_ballots(item_ids: Collection[int]) -> dict[int, Ballot]:
    ballots = {}
    for item_id, *row in rows_for(ITEMS, item_ids):
        extra, method, reason, original_id = row[7:]
        weighted = method == Project.Consensus.DAWID_SKENE
        ballots[item_id] = Ballot(
            Outcome(*row[:4]), asked_of(*row[4:7]), extra, weighted, reason, original_id
        )
    for item_id, person, label_id, detail, purpose, decides, name, aside, flag in rows_for(ANSWERS, item_ids):
        ballot = ballots[item_id]
        ballot.flagged |= bool(flag)
        if purpose == Annotation.Purpose.VOTE and not aside:
            ballot.last_voter, ballot.undone = name, bool(decides) and label_id is None
            if label_id:
                ballot.votes.append(Vote(person, label_id, detail))
    return ballots


def read_weights(project: Project, ballots: Iterable[Ballot]) -> Weights | None:
    """None where the majority decides."""
    cast = [vote for ballot in ballots if ballot.weighted and is_split(ballot.votes) for vote in ballot.votes]
    if not cast:
        return None
    theirs = Q(annotator__in={v.annotator_id for v in cast}, given__in={v.label_id for v in cast})
    rows = Weight.objects.filter(theirs | Q(annotator=None), project=project)
    found: dict[Any, dict[int, float]] = {
        (person, given): {int(label): log for label, log in logs.items()}
        for person, given, logs in rows.values_list("annotator_id", "given_id", "logs")
    }
    return Weights(found.pop((None, None), {}), found)
