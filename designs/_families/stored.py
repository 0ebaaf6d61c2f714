"""The starter blocks that come with the package. Each names its source in its file."""

import json
from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files
from math import prod
from typing import Any

import numpy as np

from kirkman.designs._families.action import Action
from kirkman.designs._families.resolvable.plan import Plan
from kirkman.designs._incidence import Indices

Starter = dict[str, Any]


@cache
def starters(kind: str) -> list[Starter]:
    """The entries of one data file."""
    text = (files("kirkman.designs._families") / f"{kind}.json").read_text(encoding="utf-8")
    return list(json.loads(text))


def published(kind: str, order: int) -> Iterator[tuple[Action, Indices]]:
    """Base blocks for transversal designs with groups of `order`, and the action on a group."""
    for starter in starters(kind):
        action = Action(**starter["action"])
        if prod(action.orders) * action.copies + action.fixed == order:
            yield action, np.array(starter["blocks"])


def base_rounds(points: int, size: int) -> Iterator[Plan]:
    """The images of stored base rounds under their group."""
    for starter in starters("base_rounds"):
        if (starter["points"], starter["block_size"]) == (points, size):
            yield Plan(starter["rounds"], "base rounds under a group", partial(develop, starter))


def develop(starter: Starter) -> Indices:
    """All rounds of an entry of `base_rounds.json`."""
    action = Action(**starter["action"])
    return np.concatenate([action.develop(np.array(base)) for base in starter["base_rounds"]])
