"""From an item's votes to its outcome. Nothing here reads the database."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from annotation.models import Item
from annotation.models.reviewing import Dispute

# Dawid-Skene calls it a tie unless one label is this many times as likely as the next.
LEAST_ODDS = 1.5
# What is assumed of a person about whom nothing is known yet.
USUAL_ACCURACY = 0.7

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Outcome:
    label_id: int | None
    origin: str
    needed: int
    detail: str = ""


UNDECIDED = Outcome(None, Item.Origin.NONE, 0)


class Vote(NamedTuple):
    annotator_id: int
    label_id: int
    detail: str = ""


@dataclass(frozen=True)
class Weights:
    """Logs of chances, by the true label's id."""

    prior: Mapping[int, float] = field(default_factory=dict)
    # By annotator and the label that they gave.
    answers: Mapping[tuple[int, int], Mapping[int, float]] = field(default_factory=dict)

    def likeliest(self, votes: Sequence[Vote]) -> int | None:
        """Of the labels that someone gave, if they are at least two."""
        given = {vote.label_id for vote in votes}
        fitted = given <= self.prior.keys()
        miss = (1 - USUAL_ACCURACY) / (len(given | self.prior.keys()) - 1)
        scores = {label: self.prior[label] if fitted else 0.0 for label in given}
        for vote in votes:
            logs = self.answers.get((vote.annotator_id, vote.label_id)) if fitted else None
            for label in given:
                usual = USUAL_ACCURACY if label == vote.label_id else miss
                scores[label] += logs[label] if logs else math.log(usual)
        first, second = sorted(given, key=scores.__getitem__, reverse=True)[:2]
        return first if scores[first] - scores[second] >= math.log(LEAST_ODDS) else None


def asked_of(post_id: int, annotations_per_item: int, overlap_percent: int) -> int:
    """How many annotations each item of a post gets.

    Steps of the golden ratio spread the share evenly over any run of posts, and a larger share holds all of
    a smaller one.
    """
    return annotations_per_item if post_id * 61_803 % 100_000 < overlap_percent * 1000 else 1


def is_split(votes: Sequence[Vote]) -> bool:
    return any(vote.label_id != votes[0].label_id for vote in votes)


def count_votes(
    votes: Sequence[Vote], asked: int, extra: int, flagged: bool, keep: bool, weights: Weights | None
) -> Outcome:
    """With `keep`, an item that waits for more annotations has the label of its votes so far."""
    split = is_split(votes)
    winner = weights.likeliest(votes) if weights and split else _commonest([v.label_id for v in votes])
    if extra and (flagged or (split and len(votes) >= asked)):
        # After the first, more people are called only while the votes are tied.
        asked = max(asked + 1, min(len(votes) + (winner is None), asked + extra))
    needed = max(asked - len(votes), 0)
    if winner is None or (needed and not keep):
        return Outcome(None, Item.Origin.NONE, needed)
    kinds = [vote.detail for vote in votes if vote.label_id == winner and vote.detail]
    return Outcome(winner, Item.Origin.CONSENSUS, needed, _commonest(kinds) or "")


def reason_for_review(outcome: Outcome, votes: Sequence[Vote], asked: int, flagged: bool) -> int | None:
    if flagged:
        return Dispute.Reason.FLAGGED
    if outcome.origin not in (Item.Origin.NONE, Item.Origin.CONSENSUS) or not is_split(votes):
        return None
    if outcome.needed:
        return Dispute.Reason.CALLED if len(votes) >= asked else None
    return Dispute.Reason.SPLIT if outcome.label_id else Dispute.Reason.TIED


def _commonest(choices: Sequence[Choice]) -> Choice | None:
    if len(choices) < 2:
        return choices[0] if choices else None
    top = Counter(choices).most_common(2)
    return top[0][0] if len(top) == 1 or top[0][1] > top[1][1] else None
