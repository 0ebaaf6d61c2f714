"""The commands that check certificates and export problems."""

from pathlib import Path
from typing import Annotated

import typer

from kirkman import InputError, Progress, proofs
from kirkman._internal import check_distinct, check_writable, shown, write_file
from kirkman.cli._app import NEGATIVE_VERDICT, AsJson, app
from kirkman.cli._bounds import Cap, Times, per_block
from kirkman.cli._problem import (
    DesignFile,
    Forbid,
    Format,
    RemoveLine,
    Require,
    load_design,
    named_points,
)
from kirkman.cli._terminal import progress_display, say, say_json
from kirkman.proofs.checker import TIME_LIMIT


@app.command()
def verify(
    proof: Annotated[Path, typer.Argument(metavar="PROOF", help="A certificate.")],
    design: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The design that the proof must be about.")
    ] = None,
    format: Format = None,
    remove_line: RemoveLine = None,
    time_limit: Annotated[
        float, typer.Option(metavar="S", help="Give up on a case analysis after S seconds.")
    ] = TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Check a certificate, and print the statement proved or the first step that fails."""
    if design is None and (format is not None or remove_line is not None):
        raise InputError("--format and --remove-line describe a design, so they need --design")
    wanted = None if design is None else load_design(design, format, remove_line)
    with progress_display() as report:
        verdict = proofs.verify(
            proof,
            wanted,
            time_limit=time_limit,
            progress=lambda done, total: report(
                Progress("Checking the steps", done, total or None)
            ),
        )
    if as_json:
        say_json(verdict.to_dict())
    else:
        say(f"{'Proved' if verdict else 'Rejected'}: {verdict.statement}")
    if not verdict:
        raise typer.Exit(NEGATIVE_VERDICT)


@app.command()
def checker(as_json: AsJson = False) -> None:
    """Print the path of the checker: one file that verifies certificates on a bare Python."""
    path = str(Path(proofs.checker.__file__).resolve())
    if as_json:
        say_json({"file": path})
    else:
        say(path)


@app.command()
def export(
    file: DesignFile,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write: .cnf or .lp.")],
    size: Annotated[
        int | None, typer.Option(metavar="B", help="For CNF: ask for a cover of at most B points.")
    ] = None,
    format: Format = None,
    remove_line: RemoveLine = None,
    times: Times = None,
    cap: Cap = None,
    require: Require = None,
    forbid: Forbid = None,
    as_json: AsJson = False,
) -> None:
    """Write the covering problem for a SAT solver (DIMACS CNF) or a MIP solver (LP)."""
    kind = out.suffix.lower()[1:]
    if kind not in ("cnf", "lp"):
        raise InputError(f"the file to write must end in .cnf or .lp, not {shown(out.name)}")
    if kind == "cnf" and size is None:
        raise InputError("CNF asks whether a cover of some size exists, so it needs --size")
    if kind == "lp" and size is not None:
        raise InputError("an LP file asks for the minimum, so it takes no --size")
    check_distinct(file, out)
    check_writable(out)
    design = load_design(file, format, remove_line)
    required, forbidden = named_points(design, require), named_points(design, forbid)
    least, most = per_block("--times", times), per_block("--cap", cap)
    least = 1 if least is None else least

    from kirkman.solvers import to_cnf, to_lp

    if size is None:
        text = to_lp(design, required=required, forbidden=forbidden, times=least, cap=most)
    else:
        text = to_cnf(design, size, required=required, forbidden=forbidden, times=least, cap=most)
    write_file(out, text)
    if as_json:
        say_json({"file": str(out), "format": kind, "points": list(design.points)})
    else:
        say(f"Wrote {out}; its variables 1 to {len(design.points)} are the points.")
