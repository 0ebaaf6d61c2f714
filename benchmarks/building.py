"""Time building planes beside Sage, reading files of two sizes, and finding groups.

Usage: python benchmarks/building.py [--sage PYTHON] [--planes DIR]

PYTHON is an interpreter with Sage's designs, such as that of a virtual environment after
`pip install passagemath-graphs passagemath-modules passagemath-pari passagemath-combinat`.
DIR holds projective planes in Moorhouse's format, in any subfolders.

Times are processor seconds after imports. Each build and read has a process of its own.
"""

import argparse
import random
import signal
import subprocess
import sys
import tempfile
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


def instance(format, places):
    """The lines of a file of random triples, with ten blocks through the average point."""
    rng, points, count = random.Random(0), places // 10, places // 3
    triples = (rng.sample(range(1, points + 1), 3) for _ in range(count))
    if format == "json":
        yield f"[{next(triples)}"
        yield from (f",{triple}" for triple in triples)
        yield "]"
        return
    yield {
        "hgr": f"p hs {points} {count}",
        "stn": f"{points} {count}",
        "orlib": f"{count} {points}" + " 1" * points,
    }[format]
    yield from ("3 " * (format == "orlib") + " ".join(map(str, triple)) for triple in triples)


def prime_plane(p):
    """The records of PG(2,p), which is its own dual."""
    sloped = (
        [*(x * p + (m * x + b) % p for x in range(p)), p * p + m]
        for m in range(p)
        for b in range(p)
    )
    upright = ([*range(x * p, x * p + p), p * p + p] for x in range(p))
    for lines in sloped, upright, [range(p * p, p * p + p + 1)]:
        yield from (" ".join(map(str, line)) for line in lines)


def reads(path):
    def read(format, lines):
        with path.open("w") as file:
            file.writelines(line + "\n" for line in lines)
        job = f"read_design({str(path)!r}, {format!r})"
        return measure(sys.executable, "from kirkman.designs import read_design", job)

    for format in "json", "hgr", "stn", "orlib":
        yield format, *(read(format, instance(format, places)) for places in (10**5, 10**6))
    yield "moorhouse (orders 47, 101)", *(read("moorhouse", prime_plane(p)) for p in (47, 101))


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
    with tempfile.TemporaryDirectory() as folder:
        table(["format", "100,000 places", "1,000,000 places"], reads(Path(folder, "design")))
    if arguments.planes:
        table(["order", "affine planes", "median", "slowest"], groups(arguments.planes))


if __name__ == "__main__":
    main()
