"""Classify block designs beside GAP's DESIGN package, and check that the counts agree.

    python benchmarks/classifying.py [--gap GAP] [--cap SECONDS]

Each run has a fresh process. "Call" is the processor time of the function alone, and "process" that
of the whole GAP process, or of `kirkman design --all`.
"""

import argparse
import json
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
import time
import igraph
from kirkman.solvers import all_designs

start = time.process_time()
result = all_designs({}, {}, {})
assert result.complete
print(result.count, 1000 * (time.process_time() - start))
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


def run(command, program, cap):
    """What a command prints and its processor time, or None if it overruns."""
    before = children_seconds()
    try:
        done = subprocess.run(
            command, input=program, capture_output=True, text=True, timeout=cap, check=True
        )
    except subprocess.TimeoutExpired:
        return None
    return done.stdout, children_seconds() - before


def ours(case, cap):
    """The count, and the seconds of the call and of the process."""
    command = [sys.executable, "-m", "kirkman", "design", *map(str, case), "--all", "--json"]
    call, process = run([sys.executable, "-"], OURS.format(*case), cap), run(command, "", cap)
    if call is None or process is None:
        return None
    count, milliseconds = call[0].split()
    assert json.loads(process[0])["count"] == int(count)
    return int(count), float(milliseconds) / 1000, process[1]


def theirs(gap, case, cap):
    if (process := run([gap, "-q"], GAP.format(*case), cap)) is None:
        return None
    count, milliseconds = process[0].split()[-2:]
    return int(count), float(milliseconds) / 1000, process[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gap", default=shutil.which("gap"), help="GAP, with DESIGN installed")
    parser.add_argument("--cap", type=float, default=20, help="the seconds for one run")
    options = parser.parse_args()
    if not options.gap:
        parser.error("GAP was not found; give --gap")
    print("| design | classes | kirkman, call | process | GAP, call | process |")
    print("|---|--:|--:|--:|--:|--:|")
    for case in CASES:
        results = ours(case, options.cap), theirs(options.gap, case, options.cap)
        counts = {result[0] for result in results if result}
        assert len(counts) <= 1, (case, counts)
        cells = [f"2-({','.join(map(str, case))})", str(min(counts, default="?"))]
        for result in results:
            overran = [f"over {options.cap:g} s"] * 2
            cells += [f"{seconds:.2f} s" for seconds in result[1:]] if result else overran
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
