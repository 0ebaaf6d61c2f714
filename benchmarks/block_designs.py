"""Count the block designs and orthogonal squares that we build, beside Sage, and time them.

Usage: python benchmarks/block_designs.py [--data DIR]

The small designs are all admissible 2-(v,k,λ) with 3 ≤ k ≤ v/2 and at most 21 blocks through a
point. DIR holds Sage's answers: block-designs.csv with the columns v, k, lambda and sage, and
orthogonal-squares.csv with order and sage. Times are processor seconds after imports, with the
check, and with no plan remembered from an earlier design.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

from kirkman import NoDesignError, UnknownDesignError
from kirkman.designs import block_design, orthogonal_squares
from kirkman.designs._families.blocks import catalogue
from kirkman.designs._families.existence import obstacle
from kirkman.designs._families.orthogonal import widest_array
from kirkman.designs._families.parameters import Parameters
from kirkman.designs._fields import field_orders, import_galois

THEOREMS = ["Hall–Connor", "Bruck–Ryser–Chowla", "computer search"]
LARGE = [
    (2, 999, 3, 1),
    (2, 1000, 4, 1),
    (2, 1005, 5, 1),
    (2, 1023, 511, 255),
    (2, 4161, 65, 1),
    (3, 110, 4, 1),
    (3, 256, 128, 63),
    (3, 257, 17, 1),
    (5, 24, 8, 1),
]


def table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def attempt(t, v, k, lam):
    """The outcome, and the seconds that it took."""
    for remembered in catalogue.plan_for, catalogue._single, catalogue._from_family:
        remembered.cache_clear()
    started = time.process_time()
    try:
        block_design(v, k, lam, strength=t)
        outcome = "built"
    except NoDesignError as error:
        outcome = next(f"impossible: {name}" for name in THEOREMS if name in str(error))
    except UnknownDesignError:
        outcome = "not known to us"
    return outcome, time.process_time() - started


def small_sets():
    for r in range(3, 22):
        for k in range(3, r + 1):
            for lam in range(1, r):
                v, rest = divmod(r * (k - 1) + lam, lam)
                if not rest and v >= 2 * k and v * r % k == 0:
                    yield v, k, lam


def small_designs(sage):
    results = {shape: attempt(2, *shape) for shape in small_sets()}
    for outcome in sorted({outcome for outcome, _ in results.values()}):
        shapes = [shape for shape in results if results[shape][0] == outcome]
        slowest = max(results[shape][1] for shape in shapes)
        theirs = sum(sage.get(shape) == "built" for shape in shapes) if sage else "-"
        yield outcome, len(shapes), f"{slowest:.2f} s", theirs


def coverage(t, k, lam, top):
    sets = [p for v in range(k + 1, top + 1) if (p := Parameters(t, v, k, lam)).admissible]
    possible = [p for p in sets if not obstacle(p)]
    planned = sum(catalogue.plan_for(p) is not None for p in possible)
    return f"{t}-(v,{k},{lam}), v ≤ {top:,}", len(possible), planned


def squares(sage):
    """Build and check every order that has no field. With one, the count is order − 1."""
    ours = {
        order: widest_array(order).columns - 2
        if order > 64 and field_orders(order)
        else len(orthogonal_squares(order))
        for order in sage
    }
    signs = Counter((ours[order] > most) - (ours[order] < most) for order, most in sage.items())
    table(
        ["orders", "more squares than Sage", "as many", "fewer"],
        [[len(sage), signs[1], signs[0], signs[-1]]],
    )
    fewer = (f"{n}: {ours[n]} of {most}" for n, most in sage.items() if ours[n] < most)
    print("Fewer at", "; ".join(fewer))


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", metavar="DIR", type=Path)
    folder = parser.parse_args().data
    import_galois()
    rows = rows_of(folder / "block-designs.csv") if folder else []
    sage = {(int(row["v"]), int(row["k"]), int(row["lambda"])): row["sage"] for row in rows}
    table(["small designs", "count", "slowest", "of which Sage builds"], small_designs(sage))
    timed = ((Parameters(*p), *attempt(*p)) for p in LARGE)
    table(["design", "outcome", "time"], ((p, what, f"{s:.2f} s") for p, what, s in timed))
    families = [*((2, k, 1, 2000) for k in range(3, 10)), (2, 5, 2, 500), (3, 4, 1, 494)]
    table(["family", "not ruled out", "with a plan"], (coverage(*each) for each in families))
    if folder:
        rows = rows_of(folder / "orthogonal-squares.csv")
        squares({int(row["order"]): int(row["sage"]) for row in rows})


if __name__ == "__main__":
    main()
