"""The commands that build and compare designs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from kirkman import InputError, Progress
from kirkman._arguments import one_of
from kirkman._files import check_distinct, check_writable, located, make_folder, write_file
from kirkman.cli._app import NEGATIVE_VERDICT, AsJson, Plot, app
from kirkman.cli._terminal import out, progress_display, say, say_json

if TYPE_CHECKING:
    from kirkman.designs import Design

Order = Annotated[int, typer.Argument(metavar="ORDER", help="A prime power up to 256.")]
Output = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the design as .json or .txt.")
]
GiveUp = Annotated[
    float | None, typer.Option(metavar="S", help="Give up after S seconds, with exit status 2.")
]

Listing = list[dict[str, int | str]]


@app.command()
def plane(
    order: Order,
    kind: Annotated[
        str, typer.Option(metavar="K", help="One of those that `kirkman planes ORDER` lists.")
    ] = "field",
    projective: Annotated[
        bool, typer.Option("--projective", help="Add the line at infinity.")
    ] = False,
    output: Output = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Build an affine plane, with its rounds."""
    from kirkman.designs import affine_plane, projective_completion

    _check_outputs(output, plot)
    with _working("Building the plane and checking its pairs"):
        design = affine_plane(order, kind)
    _present(projective_completion(design) if projective else design, output, plot, as_json)


@app.command()
def space(
    dimension: Annotated[int, typer.Argument(metavar="DIMENSION", help="From 2.")],
    order: Order,
    projective: Annotated[bool, typer.Option("--projective", help="Build PG, not AG.")] = False,
    blocks: Annotated[str, typer.Option(metavar="B", help="lines or hyperplanes.")] = "lines",
    output: Output = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Build the affine space AG(d,q) or the projective space PG(d,q)."""
    from kirkman.designs import affine_space, projective_space

    _check_outputs(output, plot)
    build = projective_space if projective else affine_space
    with _working("Building the space"):
        design = build(dimension, order, blocks)
    _present(design, output, plot, as_json)


def _check_outputs(output: Path | None, plot: Path | None) -> None:
    check_distinct(output, plot)
    if output:
        check_writable(output)
        with located(f"cannot write {output}"):
            one_of("the extension", output.suffix[1:], ("json", "txt"))
    if plot:
        from kirkman.plots._figure import picture_format

        picture_format(plot)


def _present(design: Design, output: Path | None, plot: Path | None, as_json: bool) -> None:
    if plot:
        from kirkman.plots import plot_design
        from kirkman.plots._figure import save_figure

        save_figure(plot_design(design), plot)
    if output:
        is_json = output.suffix.lower() == ".json"
        write_file(output, design.to_json() + "\n" if is_json else "".join(_lines(design)))
    if as_json:
        say_json(design.to_dict())
    elif output:
        say(f"Wrote {output}: {design._summary()}.")
    else:
        for line in _lines(design):
            print(line, end="")


def _lines(design: Design) -> Iterator[str]:
    """A design with numbered points, as text that `kirkman cover` reads back."""
    yield f"# {design._summary()}\n"
    for number, group in enumerate(design.rounds or [design.blocks], 1):
        if design.rounds:
            yield f"Round {number}\n"
        for place, block in enumerate(group, 1):
            lead = f"  Table {place}" if design.rounds else f"Block {place}"
            yield f"{lead}: {', '.join(map(str, block))}\n"


@app.command()
def planes(
    source: Annotated[
        str, typer.Argument(metavar="ORDER|FILE", help="An order, or a projective plane.")
    ],
    generators: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The plane's group, in Moorhouse's format.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="F", help="By default by extension, or else moorhouse.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each affine plane as JSON.")
    ] = None,
    time_limit: GiveUp = None,
    as_json: AsJson = False,
) -> None:
    """List the kinds of affine plane of an order, or those inside a projective plane."""
    if not re.fullmatch(r"\s*[+-]?[0-9]{1,99}\s*", source):
        listing = _parts(Path(source), format, generators, output, time_limit)
    elif generators or format:
        raise InputError("--generators and --format go with a file, not with an order")
    else:
        listing = _kinds(int(source), output)
    if as_json:
        say_json(listing)
        return
    table = Table(box=None, pad_edge=False)
    columns = {key: value for key, value in listing[0].items() if key != "file"}
    for key, value in columns.items():
        table.add_column(key.replace("_", " "), justify="right" if type(value) is int else "left")
    for row in listing:
        table.add_row(*(str(row[key]) for key in columns))
    out.print(table)
    if output:
        say(f"Wrote {', '.join(str(row['file']) for row in listing)}.")


def _kinds(order: int, folder: Path | None) -> Listing:
    from kirkman.designs import affine_plane, plane_kinds
    from kirkman.designs._geometry.planes import KINDS

    listing: Listing = []
    for kind in plane_kinds(order):
        listing.append({"order": order, "kind": kind, "description": KINDS[kind].description})
        if folder:
            listing[-1]["file"] = _save(affine_plane(order, kind), folder, f"{kind}-{order}")
    return listing


def _parts(
    file: Path,
    format: str | None,
    generators: Path | None,
    folder: Path | None,
    time_limit: float | None,
) -> Listing:
    from kirkman.designs import automorphism_group, read_design, read_generators, remove_line
    from kirkman.designs._formats.files import file_format
    from kirkman.designs._symmetry.groups import check_projective, line_orbits

    assumed = format is None and file_format(file) == "text"
    try:
        plane = read_design(file, "moorhouse" if assumed else format)
    except InputError as error:
        hint = "; if it is not in Moorhouse's format, give --format" if assumed else ""
        raise InputError(f"{error}{hint}") from None
    with located(file):
        check_projective(plane)
    with _working("Finding the symmetries"):
        if generators:
            group = read_generators(generators, plane)
        else:
            group = automorphism_group(plane, time_limit=time_limit)
        symmetries = int(group.order())
    listing: Listing = []
    for line, size in line_orbits(plane, group).items():
        listing.append({"line": line, "orbit_size": size, "automorphisms": symmetries // size})
        if folder:
            listing[-1]["file"] = _save(remove_line(plane, line), folder, f"{file.stem}-{line}")
    return listing


def _save(design: Design, folder: Path, stem: str) -> str:
    make_folder(folder)
    path = folder / f"{stem}.json"
    write_file(path, design.to_json() + "\n")
    return str(path)


@app.command()
def isomorphic(
    first: Annotated[Path, typer.Argument(metavar="A", help="A design, or a schedule.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another.")],
    format: Annotated[
        list[str] | None,
        typer.Option(metavar="F", help="As for `cover`: once for both files, or once for each."),
    ] = None,
    time_limit: GiveUp = None,
    as_json: AsJson = False,
) -> None:
    """Test whether renaming its points turns one design into another. Exits with 1 if not."""
    from kirkman.designs import isomorphism, read_design

    formats: Sequence[str | None] = format or [None]
    if len(formats) > 2:
        raise InputError("give --format once for both files, or once for each")
    designs = read_design(first, formats[0]), read_design(second, formats[-1])
    with _working("Comparing"):
        images = isomorphism(*designs, time_limit=time_limit)
    if as_json:
        pairs = None if images is None else list(images.items())
        say_json({"isomorphic": images is not None, "map": pairs})
    elif images is None:
        say("Not isomorphic.")
    else:
        say(f"Isomorphic. This renaming turns {first} into {second}:")
        say("\n".join(f"  {point} -> {image}" for point, image in images.items()))
    if images is None:
        raise typer.Exit(NEGATIVE_VERDICT)


@contextmanager
def _working(stage: str) -> Iterator[None]:
    with progress_display() as progress:
        progress(Progress(stage))
        yield
