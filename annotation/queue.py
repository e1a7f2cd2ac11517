"""Hands items to annotators' tabs and takes their answers back."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.answers import Answer, save_answer
from annotation.leases import Hand
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Annotator, Project

HAND = 10
# Drawing several at once costs about as much as drawing one.
DRAW_BELOW = 8


@dataclass(frozen=True)
class Turn:
    # The items now leased to the tab, in the order to show them.
    held: list[int]
    # By entry. Every other answer is stored.
    refused: dict[str, Message]


def take_turn(
    project: Project,
    annotator: Annotator,
    tab: str,
    answers: Sequence[Answer] = (),
    opening: bool = False,
    closing: bool = False,
) -> Turn:
    """Store the answers, renew the tab's leases and refill its hand.

    An opening tab takes over its annotator's leases, so that a reload goes on where it was. A closing tab
    gives its leases back.
    """
    hand, refused = Hand(project, annotator, tab), {}
    with locked(project):
        for answer in answers:
            try:
                saved = save_answer(project, annotator, answer)
            except Refusal as refusal:
                refused[answer.entry] = refusal.message
                continue
            if saved and (saved.skipped or saved.label_id):
                hand.release(answer.item_id)
            elif saved:
                hand.take(answer.item_id)
        if closing:
            hand.release_all()
            return Turn([], refused)
        held = hand.renew(take_over=opening)
        if len(held) < DRAW_BELOW:
            held += hand.draw(HAND - len(held))
    return Turn(held, refused)
