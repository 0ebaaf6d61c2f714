"""The application object, its shared options, and the exit status of each kind of failure."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import textwrap
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, TextIO, cast

import typer
from typer.core import TyperGroup

from kirkman import KirkmanError, NoCoverError, __version__
from kirkman.cli._streams import GuardedStream
from kirkman.cli._terminal import NoticeHandler, warn

NEGATIVE_VERDICT = 1
"""Comes only from `typer.Exit(NEGATIVE_VERDICT)` or a NoCoverError, once the output is written."""
BAD_INPUT = FAILED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

_REPEAT_SECONDS = 2

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Seed of the random choices.")]
TimeLimit = Annotated[
    float | None, typer.Option(metavar="S", help="Stop after S seconds with the best so far.")
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw a picture (.png, .svg or .pdf).")
]


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Recent versions of Typer show a flag as `--json <bool>`, as if it took a value.
        for command in (self, *self.commands.values()):
            for parameter in command.get_params(ctx):
                if getattr(parameter, "is_flag", False):
                    parameter.metavar = ""
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> object:
        try:
            return super().invoke(ctx)
        except (typer.Abort, EOFError, OSError, SystemExit) as error:
            # Left to Typer, each of these can end in status 1.
            raise typer.Exit(_report(error)) from None


app = typer.Typer(
    cls=_Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kirkman {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Resolvable designs, their minimum covers, and proofs that anyone can check."""


def main() -> None:
    """Run the command line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not lose the answer.
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("kirkman")
    log.setLevel(logging.INFO)
    log.handlers = [NoticeHandler()]
    log.propagate = False
    # Python would end by searching all that was imported for garbage, which slows a short command.
    atexit.register(gc.freeze)
    failures: list[OSError] = []
    with _guarded_streams(failures), _sigterm_as_ctrl_c():
        status = _run()
        if failures and isinstance(failures[0], BrokenPipeError):
            status = PIPE_CLOSED
        elif failures:
            warn(f"error: cannot write the output: {failures[0].strerror}")
            status = FAILED
    sys.exit(status)


def _run() -> int:
    """Run the command and flush its output, and give the exit status."""
    try:
        try:
            app(prog_name="kirkman")
        finally:
            print(end="", flush=True)
    except SystemExit as stop:
        return int(stop.code or 0)
    except BaseException as error:
        return _report(error)
    return 0


def _report(error: BaseException) -> int:
    """Say in one line why the command stopped, and give the exit status."""
    if os.environ.get("KIRKMAN_TRACEBACK"):
        warn("".join(traceback.format_exception(error)))
    # Compiled libraries may wrap a Ctrl-C in an error of their own.
    if isinstance(error, KeyboardInterrupt) or isinstance(error.__cause__, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, NoCoverError):
        warn(str(error))
        return NEGATIVE_VERDICT
    if isinstance(error, KirkmanError):
        warn(f"error: {error}")
    elif isinstance(error, MemoryError):
        warn("error: out of memory")
    else:
        cause = textwrap.shorten("".join(traceback.format_exception_only(error)), 300)
        warn(f"error: unexpected {cause} (set KIRKMAN_TRACEBACK=1 to see where)")
    return FAILED


@contextmanager
def _guarded_streams(failures: list[OSError]) -> Iterator[None]:
    """Note the failures of standard output, and ignore those of standard error."""
    with ExitStack() as stack:
        # A stream that the shell has closed is None.
        if sys.stdout:
            stack.enter_context(redirect_stdout(cast(TextIO, GuardedStream(sys.stdout, failures))))
        if sys.stderr:
            stack.enter_context(redirect_stderr(cast(TextIO, GuardedStream(sys.stderr, []))))
        yield


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    quiet_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal quiet_until
        # `timeout` sends the signal twice, and the second must not lose the best so far.
        if time.monotonic() >= quiet_until:
            quiet_until = time.monotonic() + _REPEAT_SECONDS
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
