"""Runs of the compiled searches on an event. Their length is counted in steps, not in seconds."""

from collections.abc import Iterator

import numpy as np

from kirkman.tournaments._engine import seating_kernel as kernel
from kirkman.tournaments._engine.casting_kernel import recast
from kirkman.tournaments._engine.clock import Clock
from kirkman.tournaments._engine.event import Event, Flags, Numbers, count_meetings
from kirkman.tournaments._engine.starts import SEARCH, Source, Start, start_from
from kirkman.tournaments._engine.turns import share_duty

# The first and last temperature of a run, in repeats.
Heat = tuple[float, float]
SCALDING: Heat = (1.6, 0.25)
HOT: Heat = (0.42, 0.12)
COOL: Heat = (0.22, 0.1)
CHILLY: Heat = (0.2, 0.02)

# Two who are kept apart count as having met this often, which outweighs any number of rounds.
_APART = 20_000
_WORK_PER_CALL = 10_000_000
_HEAT_STEPS = 32
_NOISE = 1 << 14
_FIRST_RUN = 1_000_000
_FEWEST_SWEEPS, _MOST_SWEEPS = 4, 400_000
# The price of each kind of fault, in the kernel's order.
_WEIGHTS = np.array([2, 1, 1.5, 1, 0.375], np.float32)


def sweep_work(event: Event) -> int:
    """The work of visiting each round once, in units of about a nanosecond."""
    return event.rounds * (event.players + 16) ** 2


def run_lengths(event: Event) -> Iterator[int]:
    """The sweeps of one run after another, each twice the last."""
    sweeps = max(_FEWEST_SWEEPS, _FIRST_RUN // sweep_work(event))
    while sweeps <= _MOST_SWEEPS:
        yield sweeps
        sweeps *= 2


def anneal(
    event: Event,
    start: Start,
    goal: int,
    sweeps: int,
    heat: Heat,
    rng: np.random.Generator,
    clock: Clock,
) -> Start:
    """The best rounds met on the way from `start`; the run ends at cost `goal` and no other fault.

    If `start` has no hosts, only sit-outs and repeats count.
    """
    hosts = start.hosts
    seats = start.seats.copy() if hosts is None else _openers_first(event, start.seats, hosts)
    quotas = _quotas(event, hosts)
    ledger = kernel.Ledger(
        np.where(event.apart, _APART, event.met).astype(np.int16),
        np.zeros((2, event.players), np.int64),
        np.bincount(quotas.fault.ravel(), quotas.low.ravel() ** 2, kernel.KINDS).astype(np.int64),
    )
    for row in seats:
        kernel.book(row, event.starts, quotas, ledger, 1)
    record = kernel.Record(seats.copy(), ledger.faults.copy(), np.array([0, goal, 0, 0, 0]))
    bath = kernel.Bath(
        _WEIGHTS,
        rng.logistic(size=_NOISE + event.players).astype(np.float32),
        np.empty((event.tables + 1, event.players), np.float32),
        np.empty(event.players, np.float32),
    )
    visits = sweeps * event.rounds
    step = max(1, min(visits // _HEAT_STEPS, _WORK_PER_CALL * event.rounds // sweep_work(event)))
    state = seats, event.starts, event.table_at, quotas, ledger, record, bath
    with clock.stoppable():
        for first in range(0, visits, step):
            temperature = heat[0] * (heat[1] / heat[0]) ** (first / visits)
            luck, last = int(rng.integers(1 << 62)), first + step
            if not clock.running() or kernel.reseat(*state, temperature, luck, first, last) < last:
                break
    name = start.name if start.name.startswith(SEARCH) else f"{SEARCH} from {start.name}"
    return Start(name, record.seats, hosts)


def _openers_first(event: Event, seats: Numbers, hosts: Flags) -> Numbers:
    """The kernel takes the first player at a table as its opener."""
    tables = event.padded(seats)
    guests = tables != share_duty(tables, hosts)[:, :, None]
    order = (guests | (tables < 0)).argsort(axis=2, kind="stable")
    tables = np.take_along_axis(tables, order, axis=2)
    return np.hstack([tables[tables >= 0].reshape(len(seats), -1), seats[:, event.seated :]])


def _quotas(event: Event, hosts: Flags | None) -> kernel.Quotas:
    places, low, high, fault = np.zeros((4, 2, event.players), np.int64)
    if event.bench or hosts is not None:
        places[kernel.ASIDE] = event.aside_places
        low[kernel.ASIDE], high[kernel.ASIDE] = event.aside_quota
        fault[kernel.ASIDE] = kernel.UNFAIR_BYES if event.bench else kernel.UNFAIR_TABLES
    if hosts is not None:
        places[kernel.OPENING, event.starts[:-1]] = 1
        low[kernel.OPENING, hosts], high[kernel.OPENING, hosts] = event.duty_quota(hosts)
        fault[kernel.OPENING] = np.where(hosts, kernel.UNFAIR_DUTY, kernel.HOSTLESS)
    return kernel.Quotas(places, low, high, fault)


def fitted(event: Event, source: Source, rng: np.random.Generator, clock: Clock) -> Start:
    """`source` with its parts given out so that those who have met, or must not, seldom meet.

    As far as that allows, the parts that host go to the players who are first to be asked.
    """
    start = start_from(source, event, rng)
    if source.personal:
        return start
    if event.interchangeable:
        return start.cast(event.host_order)
    seats, hosts = start.seats, start.hosts
    clash = np.where(event.apart, 4, event.met).astype(np.float32)
    meets = count_meetings(event.padded(seats), event.players).astype(np.float32)
    if hosts is not None:
        np.fill_diagonal(clash, ~event.first_hosts(int(hosts.sum())) / 2)
        np.fill_diagonal(meets, hosts)
    part = np.arange(event.players)
    steps = min(200 * event.players, _WORK_PER_CALL // event.players)
    for temperature in np.geomspace(0.8, 0.1, _HEAT_STEPS):
        costs = clash * meets[np.ix_(part, part)]
        cost = float(costs.sum() + costs.trace()) / 2
        if not cost or not clock.running():
            break
        players = rng.choice(np.flatnonzero(costs.any(axis=1)), steps)
        others = rng.integers(event.players, size=steps)
        tolerance = (temperature * rng.logistic(size=steps)).astype(np.float32)
        recast(part, clash, meets, players, others, tolerance, cost)
    return start.cast(part.argsort())
