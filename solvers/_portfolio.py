"""Sharing the time among several ways to make progress. They share one run's cover and bound."""

import math
from dataclasses import dataclass
from typing import Protocol

from kirkman.solvers._exact.exhaust import Prover
from kirkman.solvers._run import Run

# A turn lasts this long at first, and later this share of the time so far.
FIRST_TURN, _TURN_SHARE, _LONGEST_TURN = 0.25, 0.1, 20
# No contender gets less than this beside a leader at 1, since the lead can change.
LEAST_WEIGHT = 1 / 16


class Contender(Protocol):
    """Work that can be left and taken up again."""

    @property
    def finished(self) -> bool:
        """Whether it has no more to give."""

    def advance(self, seconds: float) -> None:
        """Work for about so long."""


@dataclass
class Entry:
    """A contender gets time in proportion to its `weight`. The one least `ahead` goes next."""

    contender: Contender
    weight: float = 1
    ahead: float = 0
    seconds: float = 0
    seconds_at_last_cover: float = 0


def share_time(run: Run, provers: list[Entry], finders: list[Entry]) -> None:
    """Give turns to exact engines and to those that look for covers, until none can do more."""
    clock = run.clock
    while active := [entry for entry in provers + finders if not entry.contender.finished]:
        clock.check()
        entry = min(active, key=lambda entry: entry.ahead)
        turn = min(max(FIRST_TURN, _TURN_SHARE * clock.used), _LONGEST_TURN)
        turn *= min(entry.weight, 1) ** 0.5
        start, upper = clock.used, run.upper
        entry.contender.advance(turn if len(active) > 1 else math.inf)
        entry.seconds += clock.used - start
        entry.ahead += (clock.used - start) / entry.weight
        if run.upper < upper:
            entry.seconds_at_last_cover = entry.seconds
        if any(entry is prover for prover in provers):
            _reward_refutation(entry, provers)
        else:
            _follow_covers(entry, run)


def _reward_refutation(winner: Entry, provers: list[Entry]) -> None:
    """A rival loses weight if it was on course to need longer for a budget that has just fallen."""
    prover = winner.contender
    if not isinstance(prover, Prover) or (won := prover.last_refutation) is None:
        return
    prover.last_refutation = None
    for rival in provers:
        lost = rival.contender.attempt if isinstance(rival.contender, Prover) else None
        if rival is winner or lost is None or lost.budget > won.budget:
            continue
        if lost.seconds > won.seconds * lost.share_done:
            # The winner catches up first, so that one of them always has full weight.
            if winner.weight < 1:
                winner.weight = min(4 * winner.weight, 1)
            else:
                rival.weight = max(rival.weight / 4, LEAST_WEIGHT)


def _follow_covers(finder: Entry, run: Run) -> None:
    """A search for covers has full weight until it has failed for longer than it took so far."""
    idle = finder.seconds - finder.seconds_at_last_cover
    fresh = run.best is None or idle < 1 + 2 * finder.seconds_at_last_cover
    finder.weight = 1 if fresh else 1 / 4
