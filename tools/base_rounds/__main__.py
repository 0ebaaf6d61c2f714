"""Search for base rounds, and print an entry for `designs/_families/base_rounds.json`."""

import json
import sys
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import count

from kirkman import InputError
from kirkman._arguments import seconds_allowed, whole_number
from kirkman.designs._families.resolvable.plan import repeat_free
from kirkman.designs._families.stored import Starter, develop
from tools.base_rounds.groups import translation_orders
from tools.base_rounds.search import attempt

COMMAND = "python -m tools.base_rounds"
MAX_POINTS = 300


def find(
    points: int,
    size: int,
    rounds: int,
    order: int | None,
    items: int,
    dives: int,
    lift: bool,
    seed: int,
    time_limit: float,
) -> Starter | None:
    """Try `seed` and those after it, until one gives base rounds or the time is up."""
    whole_number("the block size", size, 3, 9)
    whole_number("the number of points", points, size * size, MAX_POINTS)
    if points % size:
        raise InputError(f"{points} points do not split into blocks of {size}")
    whole_number("the number of rounds", rounds, 2, (points - 1) // (size - 1))
    whole_number("the number of items", items, 1, 1000)
    whole_number("the number of dives", dives, 1)
    orders = translation_orders(points, size, rounds)
    if order is not None and order not in orders:
        raise InputError(f"the order must be one of {', '.join(map(str, orders))}, not {order}")
    deadline = time.monotonic() + seconds_allowed(time_limit)
    for draw in count(seed):
        drawn = order or orders[draw % len(orders)]
        if found := attempt(points, size, rounds, drawn, draw, items, dives, lift):
            break
        if time.monotonic() > deadline:
            return None
    assert found is not None
    action, base_rounds = found
    options = f"--order {drawn} --items {items} --dives {dives}{' --lift' * lift} --seed {draw}"
    starter = {
        "points": points,
        "block_size": size,
        "rounds": rounds,
        "source": f"{COMMAND} {points} {size} {rounds} {options}",
        "action": action._asdict(),
        "base_rounds": [base.tolist() for base in base_rounds],
    }
    developed = develop(starter)
    if len(developed) != rounds or not repeat_free(developed, points):
        raise RuntimeError(f"{starter['source']} found base rounds that do not develop")
    return starter


def main(arguments: Sequence[str]) -> int:
    """Run the command. The status is 0 if base rounds were found, 1 if not, 2 for bad input."""
    parser = ArgumentParser(prog=COMMAND, description=__doc__)
    parser.add_argument("points", type=int)
    parser.add_argument("size", type=int, help="the points in a block")
    parser.add_argument("rounds", type=int)
    parser.add_argument("--order", type=int, help="the number of translations; default: vary it")
    parser.add_argument("--items", type=int, default=128, help="skip larger exact covers")
    parser.add_argument("--dives", type=int, default=1, help="the effort for each group")
    parser.add_argument("--lift", action="store_true", help="anneal a quotient, then lift it")
    parser.add_argument("--seed", type=int, default=0, help="the first seed to try")
    parser.add_argument("--time-limit", type=float, default=60, help="start no group after this")
    try:
        starter = find(**vars(parser.parse_args(arguments)))
    except InputError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return 130
    if starter is None:
        print("Nothing found within the time limit.", file=sys.stderr)
        return 1
    print(json.dumps(starter, separators=(",", ":")))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
