"""Small covers of the affine planes inside Moorhouse's projective planes.

    python benchmarks/small_covers.py sweep FOLDER/order25 [--seconds S]
    python benchmarks/small_covers.py peers FOLDER [--seconds S]

`sweep` runs the heuristic on one affine plane for each orbit of lines of each file. `peers` gives
six planes to the heuristic and to the plain model in three solvers.
"""

import argparse
from pathlib import Path

from peers import PEERS, run_peer

from kirkman.designs import affine_parts, affine_plane, read_design, remove_line
from kirkman.solvers import minimum_cover

SAMPLE = [
    ("order16/bbs4", 0),
    ("order16/jowk", 1),
    ("order16/dsfp", 0),
    ("order16/demp", 1),
    ("order16/hall", 272),
    ("order25/s2", 325),
]


def smallest(plane, seconds):
    return minimum_cover(plane, method="heuristic", time_limit=seconds).size


def sweep(folder, seconds):
    print("| file | smallest | size for each line removed |\n|---|--:|---|")
    for path in sorted(folder.glob("*.txt")):
        if not path.stem.endswith("gens"):
            parts = affine_parts(read_design(path, "moorhouse"))
            sizes = {line: smallest(plane, seconds) for line, plane in parts.items()}
            listed = ", ".join(f"{line}: {size}" for line, size in sizes.items())
            print(f"| {path.stem} | {min(sizes.values())} | {listed} |", flush=True)


def beside_peers(folder, seconds):
    print(f"| file | line removed | `heuristic` | {' | '.join(PEERS)} |\n|---{'|--:' * 5}|")
    for name, line in SAMPLE:
        plane = remove_line(read_design(folder / f"{name}.txt", "moorhouse"), line)
        sizes = [smallest(plane, seconds), *(run_peer(peer, plane, seconds).cost for peer in PEERS)]
        print(
            f"| {name} | {line} | {' | '.join(map(str, sizes))} |".replace("inf", "none"),
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["sweep", "peers"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="for each plane and solver")
    asked = parser.parse_args()
    smallest(affine_plane(3), None)
    {"sweep": sweep, "peers": beside_peers}[asked.part](asked.folder, asked.seconds)
