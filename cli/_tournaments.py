"""The commands `schedule` and `check`."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kirkman import InputError, Interrupted
from kirkman._arguments import one_of, shown, whole_number
from kirkman._files import check_distinct, located
from kirkman.cli._app import INTERRUPTED, AsJson, Plot, Seed, TimeLimit, app
from kirkman.cli._terminal import plain, progress_display, say_json, warn

if TYPE_CHECKING:
    from kirkman.tournaments import Roster, Schedule, ScheduleFile


@app.command("schedule")
def schedule_command(
    table_size: Annotated[int, typer.Option(metavar="K", help="Seats at a full table.")],
    players: Annotated[int | None, typer.Option(metavar="N", help="Number the players.")] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="One name a line, or a CSV or .xlsx with a name column."),
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(metavar="R", help="Rounds in all. By default, the most without a repeat."),
    ] = None,
    byes: Annotated[
        bool, typer.Option("--byes", help="Keep tables full; leftover players sit out in turn.")
    ] = False,
    apart: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Players who must never meet. Repeatable."),
    ] = None,
    played: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Replan: keep these rounds as they were.")
    ] = None,
    keep: Annotated[
        int | None, typer.Option(metavar="N", help="Keep only the first N rounds of --played.")
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Players to leave out. Repeatable.")
    ] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Write .html, .md, .csv, .json or .txt. Repeatable."),
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="F", help="Print text, markdown, csv, json or html.")
    ] = None,
    title: Annotated[str, typer.Option(help="The event's name, for headings.")] = "",
    plot: Plot = None,
    time_limit: TimeLimit = 5,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Seat players at tables, with the fewest repeats and the fewest hosts."""
    from kirkman.tournaments import format_schedule, read_schedule, schedule, write_schedule

    if keep is not None and played is None:
        raise InputError("--keep needs --played FILE, the schedule whose rounds it keeps")
    format = _printed_format(format, as_json)
    _check_outputs(output or [], plot, roster)
    entered = _entered(players, roster)
    past = read_schedule(played) if played else None
    present, premium = _present(entered, drop or [])
    if past:
        _tell_changes(past, present)
    groups = _kept_apart(apart or [], entered.players, set(present))
    if plot:
        from kirkman.plots._schedule import check_plot_size

        check_plot_size(len(present), rounds or 1)

    status = 0
    try:
        with progress_display() as progress:
            result = schedule(
                present,
                table_size,
                rounds,
                premium=premium,
                byes=byes,
                apart=groups,
                played=past,
                keep=keep,
                time_limit=time_limit,
                seed=seed,
                progress=progress,
            )
    except Interrupted as stop:
        if stop.best is None:
            raise
        warn("Interrupted; this is the best schedule so far.")
        result, status = stop.best, INTERRUPTED

    # Files come first, since a closed pipe ends the command. If one fails, the answer still shows.
    try:
        for path in output or ():
            write_schedule(result, path, title=title)
            warn(f"Wrote {path}")
        if plot:
            _draw(result, plot, title)
    finally:
        _print(format_schedule(result, format, title=title))
    raise typer.Exit(status)


def _printed_format(format: str | None, as_json: bool) -> str:
    from kirkman.tournaments._pages.export import RENDERERS

    chosen = one_of("--format", format or ("json" if as_json else "text"), RENDERERS)
    if as_json and chosen != "json":
        raise InputError(f"--json and --format {chosen} disagree; give one, or use --output")
    return chosen


def _check_outputs(outputs: list[Path], plot: Path | None, roster: Path | None) -> None:
    from kirkman.plots._figure import picture_format
    from kirkman.tournaments._pages.export import output_format

    for path in outputs:
        output_format(path)
    check_distinct(roster, *outputs)
    if plot:
        picture_format(plot)


def _entered(players: int | None, roster: Path | None) -> Roster:
    from kirkman.tournaments import Roster, read_roster
    from kirkman.tournaments._request import MAX_PLAYERS

    if (players is None) == (roster is None):
        raise InputError("give either --players N or --roster FILE")
    if roster:
        return read_roster(roster)
    return Roster(tuple(range(1, whole_number("--players", players, 2, MAX_PLAYERS) + 1)))


def _present(entered: Roster, drop: list[str]) -> tuple[list[Hashable], list[Hashable] | None]:
    """Who plays the planned rounds, and who of them is premium already."""
    gone = {player for text in drop for player in _named("--drop", text, entered.players)}
    present = [player for player in entered.players if player not in gone]
    if entered.premium is None:
        return present, None
    return present, [player for player in entered.premium if player not in gone]


def _tell_changes(past: ScheduleFile, now: Sequence[Hashable]) -> None:
    """Show a misspelled name, or one who left at an earlier replan and is still on the roster."""
    from kirkman.designs._formats.sheets.lists import quoted

    present, before = set(now), set(past.design.points)
    last = set(past.byes[-1]).union(*(past.design.rounds or ())[-1]) if past.byes else before
    for change, names in (
        ("Left", [player for player in past.design.points if player not in present]),
        ("Joined", [player for player in now if player not in before]),
        ("Back", [player for player in now if player in before and player not in last]),
    ):
        if names:
            warn(f"{change}: {', '.join(map(quoted, names))}")


def _kept_apart(
    apart: list[str], entered: Sequence[Hashable], present: set[Hashable]
) -> list[list[Hashable]]:
    """The groups of --apart, less those whom --drop leaves out."""
    groups = [_named("--apart", text, entered) for text in apart]
    if any(len(set(group)) < 2 for group in groups):
        raise InputError("--apart needs two or more different players, as in --apart A,B")
    remaining = ([player for player in group if player in present] for group in groups)
    return [group for group in remaining if len(set(group)) > 1]


def _named(option: str, text: str, players: Sequence[Hashable]) -> list[Hashable]:
    """The players that an option lists, in any letter case."""
    from kirkman.designs._formats.sheets.cells import folded
    from kirkman.designs._formats.sheets.lists import split_names

    known = {folded(player): player for player in players}
    if folded(text) in known:
        return [known[folded(text)]]
    with located(option):
        names = [name for name, _ in split_names(text, ",")]
        for name in names:
            if folded(name) not in known:
                close = get_close_matches(folded(name), known, 1)
                hint = f"; did you mean {shown(known[close[0]])}?" if close else ""
                raise InputError(f"{shown(name)} is not one of the players{hint}")
    return [known[folded(name)] for name in names]


def _draw(result: Schedule, path: Path, title: str) -> None:
    from kirkman.plots._figure import save_figure
    from kirkman.plots._schedule import plot_schedule

    with warnings.catch_warnings(record=True, action="always") as caught:
        save_figure(plot_schedule(result, title=title), path)
    warn(f"Wrote {path}")
    if any("missing from font" in str(warning.message) for warning in caught):
        warn("Some letters are in no installed font; an .html page leaves them to the browser.")


def _print(text: str) -> None:
    # As UTF-8 on every system, so that a saved copy reads back.
    typer.echo(plain(text).encode(), nl=False)


@app.command("check")
def check_command(
    file: Annotated[Path, typer.Argument(help="A schedule: JSON, CSV, .xlsx, Markdown or text.")],
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Who should play, and who is premium.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="F", help="json, csv or text. By default, the extension tells."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Report repeats, pairs that never meet, byes, seat balance and tables without a host."""
    from kirkman.tournaments import check_schedule, read_roster, read_schedule

    report = check_schedule(read_schedule(file, format), read_roster(roster) if roster else None)
    if as_json:
        say_json(report.to_dict())
    else:
        _print(f"{report}\n")
