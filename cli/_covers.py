"""The `cover` command."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kirkman import InputError, Interrupted, KirkmanError, NoCoverError
from kirkman._internal import check_distinct, digits
from kirkman.cli._app import INTERRUPTED, AsJson, Plot, Seed, TimeLimit, app
from kirkman.cli._bounds import Cap, Times, per_block
from kirkman.cli._groups import permutation
from kirkman.cli._problem import (
    DesignFile,
    Forbid,
    Format,
    RemoveLine,
    Require,
    listed,
    load_design,
    named_points,
)
from kirkman.cli._terminal import progress_display, say, say_json

if TYPE_CHECKING:
    from kirkman.designs import Design
    from kirkman.solvers import Census, Cover

_CLASSES_SHOWN = 20
_SECONDS_TO_CONNECT = 10


@app.command()
def cover(
    file: DesignFile,
    method: Annotated[
        str, typer.Option(metavar="M", help="auto, search, cp-sat or heuristic.")
    ] = "auto",
    time_limit: TimeLimit = None,
    format: Format = None,
    remove_line: RemoveLine = None,
    times: Times = None,
    cap: Cap = None,
    require: Require = None,
    forbid: Forbid = None,
    subgroup: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CYCLES",
            help="Admit only covers fixed by a permutation such as (1,2)(3,4). Repeat for more.",
        ),
    ] = None,
    largest: Annotated[
        bool, typer.Option("--largest", help="Find the largest set that keeps within --cap.")
    ] = False,
    target: Annotated[
        float | None, typer.Option(metavar="N", help="Stop at the first cover this good.")
    ] = None,
    start: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="A known cover to begin from.")
    ] = None,
    stabiliser: Annotated[
        bool, typer.Option("--stabiliser", help="Count the automorphisms that keep the cover.")
    ] = False,
    every: Annotated[
        bool, typer.Option("--all", help="Count all minimum covers, and list their classes.")
    ] = False,
    proof: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write a certificate of what is proved.")
    ] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the run here, and resume from it.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the cases on this Dask cluster.")
    ] = None,
    seed: Seed = 0,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Find the fewest, or cheapest, points that meet every block of a design."""
    from kirkman.solvers import Census, Cover, all_minimum_covers, minimum_cover

    if every and target is not None:
        raise InputError("--all needs the minimum itself, so it takes no --target")
    check_distinct(file, proof, checkpoint, plot)
    design = load_design(file, format, remove_line)
    if plot:
        _check_picture(design, plot)
    options: dict[str, Any] = {
        "method": method,
        "required": named_points(design, require),
        "forbidden": named_points(design, forbid),
        "times": per_block("--times", times),
        "cap": per_block("--cap", cap),
        "subgroup": [permutation(design.points, cycles) for cycles in subgroup or ()],
        "largest": largest,
        "start": named_points(design, start) if start else None,
        "time_limit": time_limit,
        "seed": seed,
        "proof": proof,
        "checkpoint": checkpoint,
    }
    if target is not None:
        options["target"] = target
    solve = all_minimum_covers if every else minimum_cover
    try:
        with _cluster(scheduler) as executor, progress_display() as progress:
            result = solve(design, executor=executor, progress=progress, **options)
    except NoCoverError as error:
        if as_json:
            say_json({"cover": None, "reason": str(error)})
        raise
    except (Interrupted, KirkmanError) as stop:
        if isinstance(stop.best, Cover | Census):
            _present(stop.best, plot, as_json)
        if isinstance(stop, Interrupted):
            raise typer.Exit(INTERRUPTED) from None
        raise
    _present(result, plot, as_json, stabiliser)


def _present(
    result: Cover | Census, plot: Path | None, as_json: bool, stabiliser: bool = False
) -> None:
    from kirkman.solvers import Census

    best = result.cover if isinstance(result, Census) else result
    extra = {}
    try:
        if stabiliser:
            extra["stabiliser_order"] = best.stabiliser_order()
    finally:
        # The cover is worth having even if its group is not found.
        if as_json:
            say_json(result.to_dict() | extra)
        else:
            _describe(best, extra.get("stabiliser_order"))
            if isinstance(result, Census):
                _describe_classes(result)
    if plot:
        from kirkman.plots import plot_cover
        from kirkman.plots._internal import save_figure

        save_figure(plot_cover(best), plot)


def _describe(best: Cover, stabiliser_order: int | None) -> None:
    from kirkman.solvers._internal import cover_summary

    say(f"{cover_summary(best)}: {listed(best.points)}")
    side = "lower" if best.upper_bound is None else "upper"
    say(f"The {side} bound rests on {best.reason}. It took {best.seconds:.2f} s.")
    if meetings := [f"{blocks:,} with {held}" for held, blocks in best.intersections.items()]:
        say(f"Blocks, by its points in them: {', '.join(meetings)}.")
    if stabiliser_order is not None:
        say(f"Its stabiliser has order {digits(stabiliser_order, commas=True)}.")
    if best.proof:
        say(f"Wrote the certificate to {best.proof}.")


def _describe_classes(census: Census) -> None:
    from kirkman.solvers._internal import census_summary

    say(f"Found {census_summary(census)}.")
    for found in census.classes[:_CLASSES_SHOWN]:
        size, order = (digits(n, commas=True) for n in (found.size, found.stabiliser_order))
        say(f"  {size} like {listed(found.points)} (stabiliser of order {order})")
    if len(census.classes) > _CLASSES_SHOWN:
        say("  --json lists the other classes.")


def _check_picture(design: Design, plot: Path) -> None:
    from kirkman.plots._internal import check_drawable, picture_format

    picture_format(plot)
    check_drawable(design)


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    if find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask: in the kirkman folder, pip install ".[dask]"')
    from distributed import Client

    # When a cluster dies these log a traceback for each job, where our error says it once.
    for name in "distributed", "distributed.client", "concurrent.futures", "tornado.application":
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        yield client.get_executor(pure=False)
    finally:
        # Taking leave of a cluster that has died must not lose the answer.
        with suppress(Exception):
            client.close(timeout=_SECONDS_TO_CONNECT)
