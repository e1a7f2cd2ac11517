"""Hands items to annotators' tabs and takes their answers back."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.labelling.answers import Answer, save_answer
from annotation.labelling.checks import Feedback, feedback, kinds_of_gold, practice_left, with_checks
from annotation.labelling.dealing import Dealer
from annotation.labelling.exposure import at_cap, exposure_of
from annotation.labelling.leases import MILD, Hand
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Annotator, Project

HAND = 10
# Drawing several at once costs about as much as drawing one.
DRAW_BELOW = 8
# With hidden checks, progress moves in these steps: a count that stood still would point at one.
PROGRESS_STEP = 10


@dataclass(frozen=True)
class Turn:
    # The items now leased to the tab, in the order to show them.
    held: list[int]
    # By entry. Every other answer is stored.
    refused: dict[str, Message]
    done: int
    feedback: Sequence[Feedback] = ()
    practice_left: int = 0
    capped: bool = False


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
    hand, exposure = Hand(project, annotator, tab), exposure_of(annotator.user_id)
    has_practice, has_checks = kinds_of_gold(hand)
    was_capped = at_cap(exposure)
    dealer = Dealer.of(hand, mild=was_capped, afresh=opening)
    with locked(project):
        refused = _save(hand, answers)
        capped = at_cap(exposure) if answers else was_capped
        practice = practice_left(hand) if has_practice else {}
        if closing or (capped and (exposure.stop_at_cap or practice)):
            hand.release_all()
            held = []
        else:
            held = hand.renew(take_over=opening, only=MILD if capped else "TRUE")
            # The bookmark is for one side of the cap, so a turn that crosses it leaves drawing to the next.
            if len(held) < DRAW_BELOW and capped == was_capped:
                held += _draw(dealer, HAND - len(held), practice, has_checks and not capped)
        dealer.save()
    if capped != was_capped and not closing:
        held = take_turn(project, annotator, tab).held
    done = project.done_count
    return Turn(
        held,
        refused,
        done=done - done % PROGRESS_STEP if has_checks and held else done,
        feedback=feedback(annotator, [answer.item_id for answer in answers]) if has_practice else (),
        practice_left=len(practice),
        capped=capped,
    )


def _save(hand: Hand, answers: Sequence[Answer]) -> dict[str, Message]:
    refused = {}
    for answer in answers:
        try:
            saved = save_answer(hand.project, hand.annotator, answer)
        except Refusal as refusal:
            refused[answer.entry] = refusal.message
            continue
        if saved and (saved.skipped or saved.label_id):
            hand.release(answer.item_id)
        elif saved:
            hand.take(answer.item_id)
    return refused


def _draw(dealer: Dealer, count: int, practice: dict[int, bool], checks: bool) -> list[int]:
    hand = dealer.hand
    hand.reclaim_idle()
    if practice:
        drawn = [item_id for item_id, free in practice.items() if free][:count]
    elif checks:
        drawn = with_checks(hand, dealer.bookmark, dealer.next_runs(count), count)
    else:
        drawn = [item_id for run in dealer.next_runs(count)[:count] for item_id in run]
    hand.lease(drawn)
    return drawn
