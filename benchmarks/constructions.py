"""Compare the constructions with the best known schedules, and time them.

Usage: python benchmarks/constructions.py [--commands]

The cases are those of best_known_rounds.txt, beside this file. Each design is built and
checked in a process of its own, forked after the imports, so that it finds nothing cached. With
--commands, so is each run of `kirkman schedule`, which also chooses hosts and seats.
"""

import argparse
import io
import json
import multiprocessing
import sys
import time
from contextlib import redirect_stdout, suppress
from itertools import combinations
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from kirkman import cli
from kirkman.designs import resolvable_design
from kirkman.designs._families.resolvable import longest_rounds
from kirkman.designs._fields import import_galois

LARGEST = 2000
BEST_KNOWN = Path(__file__).with_name("best_known_rounds.txt")


class Entry(NamedTuple):
    players: int
    size: int
    known: int
    rounds: int
    name: str
    seconds: float
    command_seconds: float | None


def check(rounds, players, size):
    assert all(len(set().union(*blocks)) == players for blocks in rounds)
    pairs = [pair for blocks in rounds for b in blocks for pair in combinations(sorted(b), 2)]
    assert len(set(pairs)) == len(pairs) == len(rounds) * players * (size - 1) // 2


def build(players, size):
    started = time.perf_counter()
    design = resolvable_design(players, size)
    seconds = time.perf_counter() - started
    check(design.rounds, players, size)
    return len(design.rounds), design.name, seconds


def command(players, size):
    sys.argv = f"kirkman schedule --players {players} --table-size {size} --json".split()
    started = time.perf_counter()
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())) as output, suppress(SystemExit):
        cli.main()
    seconds = time.perf_counter() - started
    rounds = json.loads(output.buffer.getvalue())["rounds"]
    check(rounds, players, size)
    assert len(rounds) == longest_rounds(players, size)
    return seconds


def forked(function, cases):
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        return pool.starmap(function, [case[:2] for case in cases], chunksize=1)


def table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print()


def summary(label, entries):
    reached = sum(entry.rounds >= entry.known for entry in entries)
    longer = sum(entry.rounds > entry.known for entry in entries)
    slowest = max(entry.seconds for entry in entries)
    commands = [entry.command_seconds for entry in entries]
    timed = (median(commands), max(commands)) if None not in commands else ()
    times = (f"{seconds:.2f} s" for seconds in (slowest, *timed))
    return label, len(entries), reached, longer, *times


def against_the_bound(size):
    counts = range(size * size, LARGEST + 1, size)
    shares = [longest_rounds(count, size) / ((count - 1) // (size - 1)) for count in counts]
    return size, len(shares), shares.count(1), f"{mean(shares):.1%}", f"{min(shares):.0%}"


def best_known():
    for line in BEST_KNOWN.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            size, *cases = line.split()
            for players, rounds in (case.split(":") for case in cases):
                yield int(players), int(size), int(rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", action="store_true", help="also time `kirkman schedule`")
    arguments, cases = parser.parse_args(), list(best_known())
    import_galois()
    built = forked(build, cases)
    commands, timed = [None] * len(cases), []
    if arguments.commands:
        # The command imports and loads its compiled code as it needs them. This case is not listed.
        command(132, 11)
        commands, timed = forked(command, cases), ["median command", "slowest"]
    entries = [
        Entry(*case, *design, seconds)
        for case, design, seconds in zip(cases, built, commands, strict=True)
    ]
    sizes = sorted({entry.size for entry in entries})
    table(
        ["entries", "count", "reached", "longer", "slowest build", *timed],
        [
            *(summary(f"tables of {k}", [e for e in entries if e.size == k]) for k in sizes),
            summary("up to 40 players", [entry for entry in entries if entry.players <= 40]),
            summary("all", entries),
        ],
    )
    table(
        ["players", "table size", "listed rounds", "our rounds", "construction"],
        [entry[:5] for entry in entries if entry.rounds != entry.known],
    )
    table(
        ["table size", "player counts", "at the bound", "mean share of it", "least share"],
        map(against_the_bound, range(2, 13)),
    )


if __name__ == "__main__":
    main()
