"""From a request to a schedule: the stages of the work, and the result in the players' names."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from kirkman import InputError, Interrupted
from kirkman._progress import Reporter
from kirkman.tournaments._engine.bounds import (
    counting_bound,
    fewest_hosts,
    most_rounds,
    repeat_bounds,
)
from kirkman.tournaments._engine.clock import Clock
from kirkman.tournaments._engine.event import Numbers, count_meetings
from kirkman.tournaments._engine.hosts import as_design
from kirkman.tournaments._engine.length import most_without_repeat
from kirkman.tournaments._engine.search import Search
from kirkman.tournaments._engine.trade import Trade
from kirkman.tournaments._engine.turns import share_seats
from kirkman.tournaments._request import Request
from kirkman.tournaments._schedule import Schedule


def plan(request: Request, limit: float, seed: int, progress: Reporter | None) -> Schedule:
    """The best schedule found for the request within `limit` seconds."""
    clock, event, first = Clock(limit, progress), request.event, None
    if not event.rounds:
        with clock.stage("Finding the most rounds", until=0.6):
            rounds, first = most_without_repeat(event, seed, clock)
            event = replace(event, rounds=rounds)
        if not event.rounds:
            raise Interrupted
    search = Search(event, seed, clock, first)
    with clock.stage("Seating the players", until=0.75):
        search.run()
    if search.best.clashes.apart or search.best.clashes.unfair_byes:
        raise Interrupted if clock.interrupted else _not_found(event.bench > 0, clock)
    with clock.stage("Sharing the smaller tables", until=0.85):
        search.share_short_tables()
    bound = event.tables
    with clock.stage("Choosing the hosts", until=0.93):
        bound = search.choose_hosts()
    trade = Trade(event, search.best)
    with clock.stage("Trading rounds against hosts", until=1):
        trade.explore(seed, clock)
    result = _named(replace(request, event=event), search, bound, trade, clock.timed_out)
    if clock.interrupted:
        raise Interrupted(result)
    return result


def _not_found(byes: bool, clock: Clock) -> InputError:
    fair = " and shares the sit-outs fairly" * byes
    longer = ", or allow more time" * clock.timed_out
    return InputError(
        f"found no schedule that keeps those players apart{fair}; keep fewer apart{longer}"
    )


def _named(request: Request, search: Search, bound: int, trade: Trade, timed_out: bool) -> Schedule:
    event, labels, past, draft = request.event, request.labels, request.past, search.best
    # In the order of their hosts, who then mostly stay at one table.
    order = draft.openers.argsort(axis=1)
    openers = np.take_along_axis(draft.openers, order, axis=1)
    tables = np.take_along_axis(event.padded(draft.seats), order[:, :, None], axis=1)
    tables = share_seats(tables, _seats_taken(request))
    premium = np.flatnonzero(draft.premium)
    aside = event.turns_aside(draft.seats)
    before = count_meetings(past, len(labels))
    met = before + count_meetings(tables, len(labels))
    earlier = int(np.maximum(before - 1, 0).sum()) // 2
    bounds = repeat_bounds(event)
    anywhere, theorem = fewest_hosts(event, draft.repeats)
    reasons = [f"the played rounds hold {earlier:,}" * (earlier > 0), bounds.reason]

    def names(players: Numbers) -> tuple[Hashable, ...]:
        return tuple(labels[player] for player in players.tolist())

    return Schedule(
        design=as_design([past, tables], labels),
        players=labels[: event.players],
        table_size=request.table_size,
        played_rounds=len(past),
        construction=draft.name,
        hosts=request.past_hosts + tuple(map(names, openers)),
        byes=request.past_byes + tuple(map(names, np.sort(draft.seats[:, event.seated :]))),
        premium=names(premium),
        upgrades=names(premium[~event.marked[premium]]) if request.has_marks else None,
        rounds_carried=len(past) + trade.carried if request.has_marks else None,
        premium_by_rounds=tuple(trade.hosts.tolist()),
        premium_bound=max(anywhere, bound),
        premium_bound_any=anywhere,
        premium_theorem=theorem,
        premium_if_uneven=search.premium_if_uneven,
        repeated_pairs=int((met > 1).sum()) // 2,
        repeats=earlier + draft.repeats,
        most_meetings=int(met.max()),
        repeats_bound=earlier + bounds.repeats,
        repeats_reason=", and ".join(filter(None, reasons)),
        spread_optimal=draft.clashes.cost == bounds.cost,
        short_turns=(0, 0) if event.bench else (int(aside.min()), int(aside.max())),
        counting_bound=counting_bound(event),
        rounds_bound=len(past) + most_rounds(event),
        timed_out=timed_out,
    )


def _seats_taken(request: Request) -> Numbers:
    """How often each player had each seat in the played rounds."""
    taken = np.zeros((len(request.labels) + 1, request.event.sizes[0]), np.int64)
    past = request.past[:, :, : taken.shape[1]]
    np.add.at(taken, (past, np.arange(past.shape[2])), 1)
    return taken[: request.event.players]
