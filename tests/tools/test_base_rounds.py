import json
from itertools import combinations
from random import Random

import numpy as np
import pytest

from kirkman.designs._families.stored import starters
from tools.base_rounds.__main__ import COMMAND, main
from tools.base_rounds.kernels import exact_cover, item_sets, list_blocks

pytestmark = pytest.mark.slow

PLENTY = 10**9


def as_sets(rows):
    sets = [item_sets(np.array([sorted(row)])) for row in rows]
    return np.vstack([np.empty((0, 2), np.int64), *sets])


def items_of(words):
    return {item for item in range(128) if int(words[item >> 6]) >> (item & 63) & 1}


def coverable(options, wanted):
    if not wanted:
        return True
    holders = (option for option in options if min(wanted) in option and option <= wanted)
    return any(coverable(options, wanted - option) for option in holders)


def test_exact_cover_agrees_with_brute_force():
    random, verdicts = Random(0), []
    for _ in range(300):
        items = random.sample(range(128), 18)
        count = random.choice([0, 30, 64, 65, 90, 130])
        options = [set(random.sample(items, random.choice([4, 4, 4, 5, 6]))) for _ in range(count)]
        weights = np.ones(128, np.intp)
        found, chosen, _ = exact_cover(as_sets(options), as_sets([items])[0], weights, 0, PLENTY)
        assert found == coverable(options, set(items))
        if found:
            assert all(items_of(words) in options for words in chosen)
            assert sorted(item for words in chosen for item in items_of(words)) == sorted(items)
        verdicts.append(found)
    assert 50 < sum(verdicts) < 250


def test_exact_cover_leaves_out_only_light_items():
    options, wanted = as_sets([{0, 1}, {1, 2}]), as_sets([{0, 1, 2}])[0]
    found, chosen, _ = exact_cover(options, wanted, np.array([1, 5, 5]), 1, PLENTY)
    assert found and [items_of(words) for words in chosen] == [{1, 2}]
    assert not exact_cover(options, wanted, np.array([2, 5, 5]), 1, PLENTY)[0]


def test_exact_cover_need_not_use_an_unwanted_item():
    options, wanted = as_sets([{0, 7, 8}, {1, 8}, {0, 1}]), as_sets([{0, 1}])[0]
    found, chosen, _ = exact_cover(options, wanted, np.ones(10, np.intp), 0, PLENTY)
    assert found and [items_of(words) for words in chosen] == [{0, 1}]


def test_exact_cover_gives_up_at_its_budget():
    pairs, odd = as_sets(combinations(range(41), 2)), as_sets([range(41)])[0]
    found, _, steps = exact_cover(pairs, odd, np.ones(41, np.intp), 0, 100_000)
    assert not found and steps > 100_000


@pytest.mark.parametrize("size", [3, 4])
def test_blocks_are_listed_as_by_brute_force(size):
    """The pairs of Z_19 by their difference, with the difference 2 taken."""
    points = np.arange(19)
    gaps = np.minimum((points[:, None] - points) % 19, (points - points[:, None]) % 19)
    free = ~np.isin(np.arange(29), [0, 2])
    out = np.empty((5000, size), np.intp)
    count = list_blocks(points, points + 10, gaps, free, out)
    expected = [
        list(block)
        for block in combinations(range(19), size)
        if len({gaps[pair] for pair in combinations(block, 2)} - {2}) == size * (size - 1) // 2
    ]
    assert expected and out[:count].tolist() == expected


def effort(starter):
    words = starter["source"].split()
    return int(words[words.index("--dives") + 1])


@pytest.mark.parametrize(
    "starter",
    [
        starter
        for starter in starters("base_rounds")
        if effort(starter) <= 3 or starter["points"] == 105
    ],
    ids=lambda starter: starter["source"].removeprefix(COMMAND),
)
def test_the_stored_command_finds_the_starter_again(starter, capsys):
    assert main([*starter["source"].removeprefix(COMMAND).split(), "--time-limit", "1e-9"]) == 0
    assert json.loads(capsys.readouterr().out) == starter


def test_the_command_searches_on_its_own(python):
    run = python("-m", "tools.base_rounds", 15, 3, 7)
    assert (run.status, run.json["rounds"]) == (0, 7)
    assert run.json["source"].startswith(f"{COMMAND} 15 3 7 --order")


def test_the_command_lifts_on_its_own(capsys):
    assert main(["36", "4", "11", "--order", "11", "--lift"]) == 0
    assert " --lift --seed " in json.loads(capsys.readouterr().out)["source"]


@pytest.mark.parametrize("options", [[], ["--lift"]])
def test_what_cannot_exist_is_not_found(options, capsys):
    assert main(["12", "3", "5", "--time-limit", "0.5", *options]) == 1
    assert capsys.readouterr() == ("", "Nothing found within the time limit.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("16 3 4", "do not split"),
        ("15 3 8", "past the limit of 7"),
        ("15 3 7 --order 8", "the order must be one of"),
        ("15 3 7 --time-limit 0", "above 0 seconds"),
        ("3000 3 7", "past the limit of 300"),
    ],
)
def test_bad_arguments(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    assert message in capsys.readouterr().err
