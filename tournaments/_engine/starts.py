"""First schedules for the search: constructions near the event's size, cut to fit its tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from kirkman.designs import Design
from kirkman.designs._families.resolvable import resolvable_design, transversal_design
from kirkman.designs._geometry.planes import affine_plane, plane_kinds
from kirkman.tournaments._engine.event import Event, Flags, Numbers, count_meetings
from kirkman.tournaments._engine.turns import share_duty

SEARCH = "local search"
_TRANSVERSAL = "resolvable transversal design"
# The small orders with planes that do not come from a field, which need fewer hosts.
_OTHER_PLANES = (9, 16)


@dataclass(frozen=True, eq=False)
class Source:
    """A construction, by round, block and place. The first `group` points meet every block.

    Its points are parts for anyone to play, unless it is `personal`.
    """

    name: str
    blocks: Numbers
    points: int
    group: int = 0
    personal: bool = False


@dataclass(frozen=True, eq=False)
class Start:
    """Rows of places for the event, and who is meant to host them, if anyone is."""

    name: str
    seats: Numbers
    hosts: Flags | None = None

    def cast(self, players: Numbers) -> Self:
        """The same rounds with `players[i]` in the part of player i."""
        hosts = None if self.hosts is None else self.hosts[players.argsort()]
        return type(self)(self.name, players[self.seats], hosts)


def sources(event: Event) -> Iterator[Source]:
    """The constructions worth trying, the most promising first."""
    tables, size = event.tables, event.sizes[0]
    if len(event.pending):
        lacking = np.maximum(0, np.array([0, tables, size]) - event.pending.shape)
        blocks = np.pad(event.pending, [(0, count) for count in lacking], constant_values=-1)
        yield Source("the earlier plan", blocks, event.players, personal=True)
    yield from hosted_sources(event)
    yield _source(resolvable_design(tables * size, size))
    yield _source(resolvable_design((tables + 1) * size, size))
    if event.sizes[-1] < size and size > 2:
        yield _source(resolvable_design(tables * (size - 1), size - 1))
    if event.players == size**2 and size in _OTHER_PLANES:
        yield from (_source(affine_plane(size, kind)) for kind in plane_kinds(size)[1:])


def hosted_sources(event: Event) -> Iterator[Source]:
    """The constructions that need just one host for each table."""
    tables, size = event.tables, event.sizes[0]
    if 0 < event.bench <= tables:
        name = f"{_TRANSVERSAL}, one seat wider"
        yield Source(name, _with_bench(event), event.players, tables)
    blocks, extras = _transversal(size, tables), tables * size - event.players
    if 1 < extras < size:
        # Points of one block cost a round, but spread the short tables over more players.
        order = np.isin(np.arange(tables * size), blocks[-1, 0, -extras:]).argsort(kind="stable")
        yield Source(_TRANSVERSAL, order.argsort()[blocks], tables * size, tables)
    yield Source(_TRANSVERSAL, blocks, tables * size, tables)


def _transversal(size: int, tables: int) -> Numbers:
    blocks = transversal_design(size, tables)
    assert blocks is not None
    return blocks.astype(np.int64)


def _with_bench(event: Event) -> Numbers:
    """The leftover players form part of one more group. Where one joins a block, a guest leaves."""
    wider = _transversal(event.sizes[0] + 1, event.tables)
    crowded = wider[:, :, -1] < event.players
    blocks = wider[crowded].reshape(len(wider), event.bench, -1)
    leaving = share_duty(blocks, np.arange(event.players) >= event.tables)
    wider[crowded] = np.where(blocks == leaving[:, :, None], blocks[:, :, -1:], blocks).reshape(
        -1, wider.shape[2]
    )
    return wider[:, :, :-1]


def _source(design: Design) -> Source:
    table, points = design._incidence.table, len(design.points)
    assert table is not None
    blocks = table.reshape(-1, points // table.shape[1], table.shape[1])
    return Source(design.name, blocks.astype(np.int64), points)


def intact_rounds(source: Source, event: Event, rng: np.random.Generator) -> int:
    """How many rounds of `source` fit the event's tables with no new meeting."""
    if source.points < event.players:
        return 0
    return int((_damage(_without_extras(source, event, rng), event) == 0).sum())


def start_from(source: Source, event: Event, rng: np.random.Generator) -> Start:
    """The least damaged rounds of `source`, used again if they are too few."""
    if len(source.blocks) == 1 < event.rounds:
        return random_start(event, rng)
    blocks = _without_extras(source, event, rng)
    order = np.argsort(_damage(blocks, event), kind="stable")
    seats = _seated(blocks[order[: event.rounds]], event, rng)
    extra = event.players - source.points
    name = source.name + (f" with {extra} added" if extra > 0 else f" less {-extra}" * (extra < 0))
    if len(seats) < event.rounds:
        return Start(f"{name}, repeated", _prolonged(seats, event, rng))
    return Start(name, seats, np.arange(event.players) < source.group if source.group else None)


def random_start(event: Event, rng: np.random.Generator, hosts: Flags | None = None) -> Start:
    """Random rounds in which the places aside go to those who have had them least."""
    taken = event.aside.copy()
    seats = np.empty((event.rounds, event.players), np.int64)
    ordinary = int((~event.aside_places).sum())
    for row in seats:
        row[:] = np.argsort(rng.random(event.players) - taken)
        rng.shuffle(row[:ordinary])
        rng.shuffle(row[ordinary:])
        taken[row[ordinary:]] += 1
    return Start(SEARCH, seats, hosts)


def _without_extras(source: Source, event: Event, rng: np.random.Generator) -> Numbers:
    """The blocks with -1 for the points that no player takes, and the others renumbered.

    A transversal design loses its last points. Elsewhere two such points in a block spoil its
    round, so each is chosen to spoil the fewest more.
    """
    blocks, extras = source.blocks, source.points - event.players
    if extras <= 0:
        return blocks
    gone = np.zeros(source.points, bool)
    if source.group:
        gone[-extras:] = True
    else:
        gone[rng.integers(source.points)] = True
        for _ in range(extras - 1):
            holes = gone[blocks].sum(axis=2)
            spoiling = (holes == 1) & (holes.max(axis=1, keepdims=True) == 1)
            spoils = np.bincount(blocks[spoiling].ravel(), minlength=source.points)
            gone[np.where(gone, np.inf, spoils + rng.random(source.points)).argmin()] = True
    return np.where(gone, -1, np.cumsum(~gone) - 1)[blocks]


def _damage(blocks: Numbers, event: Event) -> Numbers:
    """For each round, the seats that its fullest blocks leave empty at the event's tables."""
    filled = -np.sort(-(blocks >= 0).sum(axis=2), axis=1)[:, : event.tables]
    return np.asarray(np.maximum(0, np.array(event.sizes) - filled).sum(axis=1))


def _seated(blocks: Numbers, event: Event, rng: np.random.Generator) -> Numbers:
    """Rows of places: the fullest blocks become tables, and whoever is left fills the gaps."""
    seats = np.empty((len(blocks), event.players), np.int64)
    sat_out = np.zeros(event.players + 1)
    seated = event.seated
    wanted = np.arange(blocks.shape[2] + 1) < np.array(event.sizes)[:, None]
    for row, parts in zip(seats, blocks, strict=True):
        # Those who have sat out most keep their seats, and holes come last.
        claim = sat_out + rng.random(len(sat_out))
        claim[-1] = -1
        parts = parts[np.argsort(-(parts >= 0).sum(axis=1), kind="stable")[: event.tables]]
        parts = np.take_along_axis(parts, np.argsort(-claim[parts], axis=1), axis=1)
        row[:seated] = np.column_stack([parts, np.full(len(parts), -1)])[wanted]
        row[seated:] = -1
        left = np.ones(event.players + 1, bool)
        left[row] = False
        left[-1] = False
        rest = np.flatnonzero(left)
        row[row < 0] = rest[np.argsort(-claim[rest])]
        sat_out[row[seated:]] += 1
    return seats


def _prolonged(seats: Numbers, event: Event, rng: np.random.Generator) -> Numbers:
    """Copies of the rounds. Unless all pairs meet alike, each copy has its players shuffled."""
    met = count_meetings(event.padded(seats), event.players)
    alike = np.ptp(met[np.triu_indices(event.players, 1)]) == 0
    copies = [seats]
    while len(copies) * len(seats) < event.rounds:
        copies.append(seats if alike else rng.permutation(event.players)[seats])
    return np.concatenate(copies)[: event.rounds]
