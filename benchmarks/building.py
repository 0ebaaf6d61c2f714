"""Time building planes beside Sage, and finding their groups.

Usage: python benchmarks/building.py [--sage PYTHON] [--planes DIR]

PYTHON is an interpreter with Sage's designs, such as that of a virtual environment after
`pip install passagemath-graphs passagemath-modules passagemath-pari passagemath-combinat`.
DIR holds projective planes in Moorhouse's format, in any subfolders.

Times are processor seconds after imports. Each build has a process of its own.
"""

import argparse
import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

CAP = 20
MEASURE = """
import resource, signal, time
{imports}
signal.setitimer(signal.ITIMER_PROF, {cap})
memory, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
{job}
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory)
"""
KIRKMAN = "import galois; from kirkman.designs import affine_plane"
SAGE = """
import passagemath_graphs, passagemath_modules, passagemath_pari
from sage.combinat.designs.block_design import *
from sage.rings.finite_rings.finite_field_constructor import GF
DesarguesianProjectivePlaneDesign(4), AffineGeometryDesign(2, 1, GF(4))  # Sage imports lazily
"""
SAGE_JOBS = {
    "AffineGeometryDesign": "(2, 1, GF({}), point_coordinates=False, check=True)",
    "DesarguesianProjectivePlaneDesign": "({}, point_coordinates=False, check=True)",
}


def measure(python, imports, job):
    """The time and the growth in peak memory, as a cell of a table."""
    code = MEASURE.format(imports=imports, job=job, cap=CAP)
    done = subprocess.run([python, "-P", "-c", code], stdout=subprocess.PIPE, text=True)
    if done.returncode == -signal.SIGPROF:
        return f"over {CAP} s"
    done.check_returncode()
    seconds, memory = map(float, done.stdout.split())
    megabytes = memory / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{seconds:.2f} s, {megabytes:.0f} MB"


def table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def builds(sage):
    def row(title, python, imports, job):
        return title, *(measure(python, imports, job.format(order)) for order in (64, 128))

    yield row("`affine_plane`", sys.executable, KIRKMAN, "affine_plane({})")
    for name, arguments in SAGE_JOBS.items() if sage else ():
        yield row(f"Sage `{name}`", sage, SAGE, name + arguments)


def groups(folder):
    """Each affine plane's group from shuffled blocks, against its projective plane's."""
    from kirkman.designs import (
        Design,
        automorphism_group,
        read_design,
        read_generators,
        remove_line,
    )
    from kirkman.designs._symmetry.groups import line_orbits

    rng, seconds = random.Random(0), defaultdict(list)
    for path in sorted(folder.rglob("*.txt")):
        if path.stem.endswith("gens"):
            continue
        plane, given = read_design(path, "moorhouse"), path.with_stem(path.stem + "gens")
        group = read_generators(given, plane) if given.exists() else automorphism_group(plane)
        for line, size in line_orbits(plane, group).items():
            blocks = remove_line(plane, line).blocks
            bare = Design(
                rng.sample(block, len(block)) for block in rng.sample(blocks, len(blocks))
            )
            start = time.process_time()
            found = automorphism_group(bare)
            seconds[len(blocks[0])].append(time.process_time() - start)
            assert found.order() * size == group.order(), (path, line)
    for order, times in sorted(seconds.items()):
        yield order, len(times), f"{median(times):.2f} s", f"{max(times):.2f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sage", metavar="PYTHON")
    parser.add_argument("--planes", metavar="DIR", type=Path)
    arguments = parser.parse_args()
    table(["checked plane", "order 64", "order 128"], builds(arguments.sage))
    if arguments.planes:
        table(["order", "affine planes", "median", "slowest"], groups(arguments.planes))


if __name__ == "__main__":
    main()
