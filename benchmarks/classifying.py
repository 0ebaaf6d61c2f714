"""Classify block designs beside GAP's DESIGN package, and check that the counts agree.

    python benchmarks/classifying.py [--gap GAP] [--cap SECONDS]

Each case runs in a fresh process of each program. "Search" is the processor time after start-up
and loading, and "whole" is that of the whole process.
"""

import argparse
import resource
import shutil
import subprocess
import sys

CASES = [
    (7, 3, 3),
    (8, 4, 3),
    (9, 3, 2),
    (9, 4, 3),
    (10, 4, 2),
    (13, 3, 1),
    (15, 7, 3),
    (16, 6, 2),
    (15, 3, 1),
]
OURS = """
import contextlib, io, json, sys, time
from kirkman.cli import main
from kirkman.designs._symmetry.bliss import import_igraph_without_plots
import kirkman.solvers

import_igraph_without_plots()
sys.argv = "kirkman design {} {} {} --all --json".split()
start = time.process_time()
with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
    main()
seconds, answer = time.process_time() - start, json.loads(out.getvalue())
assert answer["complete"]
print(answer["count"], 1000 * seconds)
"""
GAP = """
LoadPackage("design", false);;
Clock := function() local r; r := Runtimes(); return r.user_time + r.user_time_children; end;;
start := Clock();;
found := BlockDesigns(rec(v := {}, blockSizes := [{}],
    tSubsetStructure := rec(t := 2, lambdas := [{}])));;
Print(Length(found), " ", Clock() - start, "\\n");
QUIT;
"""


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command, program, cap):
    """The count, and the two times as cells of the table."""
    before = children_seconds()
    try:
        done = subprocess.run(
            command, input=program, capture_output=True, text=True, timeout=cap, check=True
        )
    except subprocess.TimeoutExpired:
        return None, f"over {cap:g} s | over {cap:g} s"
    count, milliseconds = done.stdout.split()[-2:]
    return int(count), f"{float(milliseconds) / 1000:.2f} s | {children_seconds() - before:.2f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gap", default=shutil.which("gap"), help="GAP, with DESIGN installed")
    parser.add_argument("--cap", type=float, default=30, help="the seconds for one run")
    options = parser.parse_args()
    print("| design | classes | kirkman, search | whole | GAP, search | whole |")
    print("|---|--:|--:|--:|--:|--:|")
    for case in CASES:
        count, ours = measure([sys.executable, "-"], OURS.format(*case), options.cap)
        their_count, theirs = None, "not run | not run"
        if options.gap:
            their_count, theirs = measure([options.gap, "-q"], GAP.format(*case), options.cap)
        assert None in (count, their_count) or count == their_count, (case, count, their_count)
        print(f"| 2-({','.join(map(str, case))}) | {count} | {ours} | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
