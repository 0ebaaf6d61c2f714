"""Estimate what the search would cost on AG(2,13) or another plane, from a sample of its cases.

    python benchmarks/order13.py [ORDER...]
    python benchmarks/order13.py --plane FILE --line LINE --budget BUDGET

A walk works on a random case for a moment, picks one of the cases left, and goes on, weighting
its time by the odds of its picks (Knuth's estimator). Order 11, whose true cost is known, is the
check on the method. With the first release in PYTHONPATH, the estimate is for that.
"""

import argparse
import random
import statistics
import time
from pathlib import Path

from kirkman import solvers
from kirkman.designs import affine_plane, read_design, remove_line
from kirkman.solvers._problem import pose
from kirkman.solvers._run import Run

if Path(solvers.__file__).with_name("_exact").is_dir():
    from kirkman._clock import Clock
    from kirkman.solvers._exact.bitset.search import Search, search_case
    from kirkman.solvers._exact.case import Case

    def cases_of(run, budget):
        return [part for part in Search(run).split(budget) if isinstance(part, Case)]
else:
    from kirkman.solvers._exhaust import split
    from kirkman.solvers._run import Clock
    from kirkman.solvers._search import Search, search_case

    def cases_of(run, budget):
        return [job.case for job in split(run, Search(run), budget)]


def walk(problem, budget, cases, rng):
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


def estimate(name, plane, budget, walks):
    problem, rng = pose(plane), random.Random(0)
    cases = cases_of(Run(problem, Clock(None), 0, None), budget)
    seconds = [walk(problem, budget, cases, rng) for _ in range(walks)]
    error = statistics.stdev(seconds) / walks**0.5
    print(f"| {name} | {len(cases):,} | {statistics.mean(seconds):,.0f} | {error:,.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("orders", nargs="*", type=int, default=[11, 13])
    parser.add_argument("--plane", help="a projective plane in Moorhouse's format")
    parser.add_argument("--line", type=int, default=0, help="the line to remove from it")
    parser.add_argument("--budget", type=int, default=24, help="the size to refute in it")
    parser.add_argument("--walks", type=int, default=1000)
    asked = parser.parse_args()
    print("| plane | cases | estimated core-seconds | standard error |\n|---|--:|--:|--:|")
    if asked.plane:
        plane = remove_line(read_design(asked.plane, "moorhouse"), asked.line)
        estimate(f"within {asked.budget}", plane, asked.budget, asked.walks)
    else:
        for order in asked.orders:
            estimate(f"AG(2,{order})", affine_plane(order), 2 * order - 2, asked.walks)
