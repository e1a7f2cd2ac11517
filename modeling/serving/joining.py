"""Scoring the texts of simultaneous requests together, which costs little more than one of them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

Given = TypeVar("Given")
Found = TypeVar("Found")


@dataclass
class _Turn(Generic[Given, Found]):
    given: Sequence[Given]
    found: list[Found] | None = None
    over: bool = False


class Joiner(Generic[Given, Found]):
    """A lone caller never waits. Those that arrive while one works are served together by one of them."""

    def __init__(self, work: Callable[[Sequence[Given]], list[Found]]) -> None:
        self._work = work
        self._changed = threading.Condition()
        self._waiting: list[_Turn[Given, Found]] = []
        self._busy = False

    def __call__(self, given: Sequence[Given]) -> list[Found]:
        mine: _Turn[Given, Found] = _Turn(given)
        turns = []
        with self._changed:
            self._waiting.append(mine)
            self._changed.wait_for(lambda: mine.over or not self._busy)
            if not mine.over:
                turns, self._waiting, self._busy = self._waiting, [], True
        if turns:
            self._serve(turns)
        # After a failure each tries alone, so that one caller's text cannot fail another's request.
        return self._work(given) if mine.found is None else mine.found

    def _serve(self, turns: list[_Turn[Given, Found]]) -> None:
        try:
            found = iter(self._work([each for turn in turns for each in turn.given]))
            for turn in turns:
                turn.found = list(islice(found, len(turn.given)))
        except Exception:
            if len(turns) == 1:
                raise
        finally:
            with self._changed:
                for turn in turns:
                    turn.over = True
                self._busy = False
                self._changed.notify_all()
