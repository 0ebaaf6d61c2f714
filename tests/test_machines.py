"""On a machine that misbehaves, no answer is lost, and no failure looks like a verdict."""

import json
import os
import signal
import subprocess
import sys
import tomllib
from fractions import Fraction
from math import factorial
from pathlib import Path

import numpy as np
import pytest
import typer

from kirkman import InputError, NoCoverError, TimeLimitError, estimators
from kirkman._digits import digits
from kirkman._files import check_distinct, parse_json, write_file
from kirkman.cli._app import app
from kirkman.cli._terminal import say, say_json

ROOT = Path(__file__).parent.parent
KIRKMAN = [sys.executable, "-m", "kirkman"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, modes or pipes")
full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.fixture
def raising(kirkman, monkeypatch):
    """Run a command whose work raises an error."""

    def run(error):
        def work(*_, **__):
            raise error

        monkeypatch.setattr(estimators, "knockouts", work)
        return kirkman("kos")

    return run


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "out of memory"),
        (ValueError("two\nlines"), "unexpected ValueError: two lines"),
        (EOFError("cut short"), "cut short"),
        (BrokenPipeError(32, "a worker is gone"), "a worker is gone"),
        (typer.Abort(), "Abort"),
        (SystemExit(1), "SystemExit"),
        (TimeLimitError("too late"), "error: too late"),
    ],
)
def test_a_failure_is_one_line_and_no_verdict(raising, error, message):
    run = raising(error)
    assert (run.status, len(run.err.splitlines())) == (2, 1)
    assert message in run.err


def test_verdicts_and_interruptions_keep_their_status(raising):
    assert raising(NoCoverError("none")).status == raising(typer.Exit(1)).status == 1
    wrapped = SystemError()
    wrapped.__cause__ = KeyboardInterrupt()
    assert raising(KeyboardInterrupt()).status == raising(wrapped).status == 130


def test_a_traceback_can_be_asked_for(raising, monkeypatch):
    monkeypatch.setenv("KIRKMAN_TRACEBACK", "1")
    assert "in work" in raising(ValueError()).err


@posix
@pytest.mark.slow
@pytest.mark.parametrize("command", ["--help", "kos", "kos --json"])
def test_a_closed_pipe(command):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*KIRKMAN, *command.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")


@full_disk
@pytest.mark.slow
@pytest.mark.parametrize("command", ["--version", "kos"])
def test_a_full_disk_under_the_answer(command):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*KIRKMAN, command], stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2
    assert run.stderr == "error: cannot write the output: No space left on device\n"


@full_disk
@pytest.mark.slow
def test_a_full_disk_under_the_notices_changes_nothing():
    command = [*KIRKMAN, "topcut", "--players=70000", "--rounds=3", "--json"]
    with Path("/dev/full").open("w") as full:
        assert subprocess.run(command, stderr=full).returncode == 2
        run = subprocess.run([*command, "--cut=8"], stdout=subprocess.PIPE, stderr=full)
    assert run.returncode == 0
    assert json.loads(run.stdout)["simulation"]["simulations"] < 100


@posix
def test_sigterm_hands_back_the_best_so_far_even_if_it_comes_twice(kirkman, monkeypatch):
    batches, play = [], estimators._simulation.play

    def play_until_terminated(*arguments):
        batches.append(arguments)
        if len(batches) == 2:
            assert callable(signal.getsignal(signal.SIGTERM))
            signal.raise_signal(signal.SIGTERM)
        return play(*arguments)

    monkeypatch.setattr(estimators._simulation, "play", play_until_terminated)
    monkeypatch.setattr("kirkman.cli._topcut.warn", lambda _: signal.raise_signal(signal.SIGTERM))
    run = kirkman("topcut", "--players=100", "--rounds=3", "--cut=8", "--json")
    assert (run.status, run.json["simulation"]["simulations"]) == (130, batches[0][1])


@pytest.mark.slow
def test_no_flag_seems_to_take_a_value(kirkman):
    for command in ["", *typer.main.get_command(app).commands]:
        text = kirkman(*command.split(), "--help").out
        assert "--help" in text
        assert "<bool" not in text


@pytest.mark.parametrize("command", ["cover", "topcut --players 8 --rounds 3"])
def test_required_arguments_are_enforced(kirkman, command):
    run = kirkman(*command.split())
    assert run.status == 2
    assert "Missing" in run.err


def test_long_integers_are_printed_but_not_parsed(capsys):
    say("Order", 10**5000)
    say_json({"order": 10**5000})
    written = "1" + "0" * 5000
    assert capsys.readouterr().out == f'Order {written}\n{{"order": {written}}}\n'
    assert digits(Fraction(-1, 10**5000)) == f"-1/{written}"
    assert digits(factorial(20), commas=True) == f"{factorial(20):,}"
    with pytest.raises(InputError, match="too many digits"):
        parse_json(written)


def test_json_takes_numpy_numbers_and_fractions(capsys):
    say_json([np.uint64(2**63), np.True_, np.arange(2), Fraction(6, 2), Fraction(1, 4)])
    assert capsys.readouterr().out == f"[{2**63}, true, [0, 1], 3, 0.25]\n"


def test_a_repeated_key_is_refused():
    with pytest.raises(InputError, match="'b' is there twice"):
        parse_json('[{"a": 1, "b": 2, "b": 3}]')


@posix
def test_a_replaced_file_keeps_its_mode(tmp_path):
    (path := tmp_path / "private").touch(0o600)
    write_file(path, (bytes([letter]) for letter in b"new"))
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("error", [TimeLimitError("late"), KeyboardInterrupt()])
def test_a_stream_that_fails_leaves_the_old_file(tmp_path, error):
    def chunks():
        yield b"half"
        raise error

    (path := tmp_path / "proof").write_text("old")
    with pytest.raises(type(error)):
        write_file(path, chunks())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_file_system_says_which_names_are_one_file(tmp_path):
    (first := tmp_path / "design").touch()
    (link := tmp_path / "link").hardlink_to(first)
    for names in [(first, link), (tmp_path / "new", None, f"{tmp_path}/./new")]:
        with pytest.raises(InputError, match="named twice"):
            check_distinct(*names)
    check_distinct("-", "-", first, tmp_path / "new")
    if (tmp_path / "DESIGN").exists():
        with pytest.raises(InputError, match="named twice"):
            check_distinct(tmp_path / "new", tmp_path / "NEW")
    else:
        check_distinct(tmp_path / "new", tmp_path / "NEW")
    assert sorted(tmp_path.iterdir()) == [first, link]


KERNEL = """
import logging, numba, numpy
from kirkman._compiling import compiled, inlined, seconds_compiling

logging.basicConfig(level="INFO", format="%(message)s")

@inlined
def twice(number):
    return number * 2

@compiled
def wrapped(numbers):
    return twice(int(numbers.max())) + 1

print(wrapped(numpy.array([2**62])))
before, theirs = seconds_compiling(), numba.njit(eval("lambda: 7", {}))
print(theirs(), numba.extending.is_jitted(theirs), seconds_compiling() == before)
"""
WRAPPED = f"{1 - 2**63}\n7 True True\n"


@pytest.fixture
def kernel(python, tmp_path):
    """Run a kernel of ours and then one of a user's, which has no module, in a new process."""
    (tmp_path / "kernel.py").write_text(KERNEL)

    def run(*before, **environment):
        usual = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}
        code = "; ".join([*before, "import kernel"])
        return python("-c", code, cwd=tmp_path, env=os.environ | usual | environment)

    return run


@pytest.mark.slow
def test_numba_is_switched_off_for_the_user_alone(kernel):
    assert kernel(NUMBA_DISABLE_JIT="1").out == WRAPPED.replace("True", "False", 1)


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_again(kernel, tmp_path):
    def compiles():
        run = kernel()
        assert run.out == WRAPPED, run.err
        return "compiling" in run.err

    assert compiles()
    [index], [code] = tmp_path.rglob("*.nbi"), tmp_path.rglob("*.nbc")
    index.write_bytes(index.read_bytes()[:40])
    assert compiles()
    # This damage leaves a file that still loads.
    code.write_bytes(code.read_bytes().replace(b"wrapped", b"dropped"))
    assert compiles()
    assert not compiles()


@posix
@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))",
        "import os; os.makedirs = lambda *_, **__: open('.', 'w')",
    ],
    ids=["full", "unwritable"],
)
def test_a_cache_that_cannot_be_kept_loses_no_answer(kernel, fault):
    run = kernel("import sys; sys.dont_write_bytecode = True", fault)
    assert run.out == WRAPPED, run.err
    assert "set NUMBA_CACHE_DIR" in run.err


@pytest.mark.slow
def test_a_picture_without_a_home_folder(python, tmp_path):
    (tmp_path / "file").touch()
    nowhere = dict.fromkeys(["HOME", "MPLCONFIGDIR"], str(tmp_path / "file/home"))
    run = python("-m", "kirkman", "kos", "--plot=kos.svg", cwd=tmp_path, env=os.environ | nowhere)
    assert run.status == 0
    assert "<svg" in (tmp_path / "kos.svg").read_text(encoding="utf-8")


def test_every_folder_and_data_file_is_installed():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"tools"}
    assert set(settings["package-dir"].values()) == folders
    patterns = ["*.py", "__pycache__/*", ".*", *settings["package-data"]["*"]]
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*")):
        assert path.is_dir() or any(map(path.match, patterns)), path


def test_every_module_of_commands_is_imported():
    for path in (ROOT / "cli").glob("*.py"):
        if "@app.command" in path.read_text(encoding="utf-8"):
            assert f"kirkman.cli.{path.stem}" in sys.modules
