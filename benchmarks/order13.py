"""Estimate what the search would cost on AG(2,13), from a sample of its cases.

    python benchmarks/order13.py [ORDER...]

A probe works on a random case for a moment, picks one of the cases left, and goes on, weighting
its time by the odds of its picks (Knuth's estimator). Order 11, whose true cost is known, is the
check on the method.
"""

import random
import statistics
import sys
import time

from kirkman._clock import Clock
from kirkman.designs import affine_plane
from kirkman.solvers._exact.bitset.search import Search, search_case
from kirkman.solvers._exact.exhaust import split
from kirkman.solvers._problem import pose
from kirkman.solvers._run import Run

PROBES = 1500


def probe(problem, budget, cases, rng):
    total, weight, case = 0, len(cases), rng.choice(cases)
    while True:
        start = time.process_time()
        left = search_case(problem, budget, case, seconds=0).left
        total += weight * (time.process_time() - start)
        if not left:
            return total
        # Cases come deepest first, and the shallow ones hold most of the work.
        odds = [3**place for place in range(len(left))]
        (place,) = rng.choices(range(len(left)), odds)
        weight, case = weight * sum(odds) / odds[place], left[place]


def estimate(order):
    problem, budget, rng = pose(affine_plane(order)), 2 * order - 2, random.Random(0)
    run = Run(problem, Clock(None), 0, None)
    cases = [job.case for job in split(run, Search(run), budget)]
    seconds = [probe(problem, budget, cases, rng) for _ in range(PROBES)]
    error = statistics.stdev(seconds) / PROBES**0.5
    print(f"| AG(2,{order}) | {len(cases):,} | {statistics.mean(seconds):,.0f} | {error:,.0f} |")


if __name__ == "__main__":
    print("| plane | cases | estimated core-seconds | standard error |\n|---|--:|--:|--:|")
    for order in sys.argv[1:] or (11, 13):
        estimate(int(order))
