"""What can be said of a design within a time limit."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from kirkman import InputError, Interrupted, Reporter, TimeLimitError
from kirkman._internal import Clock, OutOfTime
from kirkman.designs import Design, DesignLike
from kirkman.designs._internal import as_design, count_automorphisms, incidence_of, parameters
from kirkman.solvers._finding.rounds import resolution
from kirkman.solvers._finding.watch import Watch


@dataclass(frozen=True)
class Description:
    """Facts about a design. Each is None if the time or a size limit left it open.

    Attributes:
        points: The number of points.
        blocks: The number of blocks, with repeats.
        block_sizes: The sizes that occur, in increasing order.
        strength: The largest t for which it is a t-design, or 0 if there is none.
        lam: The blocks that hold any `strength` points.
        automorphisms: The order of its group.
        resolvable: Whether the blocks split into rounds that each hold every point once.
        resolution: The design in such rounds, if they were found.
    """

    points: int
    blocks: int
    block_sizes: tuple[int, ...]
    strength: int | None = None
    lam: int | None = None
    automorphisms: int | None = None
    resolvable: bool | None = None
    resolution: Design | None = None

    def to_dict(self) -> dict[str, object]:
        """The facts as plain values for JSON."""
        return {
            "points": self.points,
            "blocks": self.blocks,
            "block_sizes": list(self.block_sizes),
            "strength": self.strength,
            "lambda": self.lam,
            "resolvable": self.resolvable,
            "automorphisms": self.automorphisms,
            "rounds": self.resolution.to_dict()["rounds"] if self.resolution else None,
        }


def describe(
    design: DesignLike, *, time_limit: float | None = 30, progress: Reporter | None = None
) -> Description:
    """The strength of a design, the order of its group, and its rounds if it is resolvable.

    Each question gets an equal share of the time that is left. Ctrl-C raises Interrupted, whose
    `best` holds the facts so far.
    """
    clock, design = Clock(time_limit), as_design(design)
    blocks = incidence_of(design)
    facts = Description(len(design.points), len(blocks), tuple(np.unique(blocks.sizes).tolist()))

    def watch(stage: str, questions: int) -> Watch:
        if not (seconds := clock.left / questions):
            raise OutOfTime
        share = Watch(stage, seconds, progress)
        share.tick()
        return share

    try:
        with _or_left_open("the strength"):
            found = parameters(blocks, watch("Counting sets of points", 3).tick)
            facts = replace(facts, strength=found.strength, lam=found.lam)
        with _or_left_open("the group"):
            seconds = watch("Finding the symmetries", 2).clock.left
            facts = replace(facts, automorphisms=count_automorphisms(blocks, seconds))
        with _or_left_open("the rounds"):
            rounds = resolution(design, 0, watch("Searching for rounds", 1))
            facts = replace(facts, resolvable=rounds is not None, resolution=rounds)
    except KeyboardInterrupt:
        raise Interrupted(facts) from None
    return facts


@contextmanager
def _or_left_open(question: str) -> Iterator[None]:
    try:
        yield
    except (OutOfTime, TimeLimitError):
        logging.getLogger("kirkman").info("The time did not settle %s.", question)
    except InputError as error:
        logging.getLogger("kirkman").info("Left %s open: %s.", question, error)
