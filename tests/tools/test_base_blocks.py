import json

import pytest
from design_oracle import coverage

from kirkman.designs import Design
from tools.base_blocks import COMMAND, main

pytestmark = pytest.mark.slow


def test_an_entry_develops_and_its_source_gives_it_again(capsys):
    assert main(["19", "4", "2", "--seed", "3", "--time-limit", "1000"]) == 0
    entry = json.loads(capsys.readouterr().out)
    blocks = []
    for base in entry["base_blocks"]:
        orbit = [frozenset(base)]
        for block in orbit:
            images = {frozenset(row[point] for point in block) for row in entry["generators"]}
            orbit += images - set(orbit)
        blocks += orbit
    assert coverage(Design(blocks, points=range(19)), 2) == {2}
    assert main(entry["source"].removeprefix(COMMAND).split()) == 0
    assert json.loads(capsys.readouterr().out) == entry


def test_failures_have_their_statuses():
    assert main(["51", "6", "1", "--time-limit", "0.01"]) == 1
    with pytest.raises(SystemExit, match="2"):
        main(["8", "3", "1"])
