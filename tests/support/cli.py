"""Running the command line inside the test process."""

import contextlib
import io
import json
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from pyragym.cli import run

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/cases"  # small inputs, as people really have them


class Finished(NamedTuple):
    status: int
    out: str
    err: str


def cli(*arguments, typed=()):
    """`typed` is the lines of standard input."""
    out, err = io.StringIO(), io.StringIO()
    keyboard = mock.patch("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), keyboard:
        status = run([str(argument) for argument in arguments])
    return Finished(status, out.getvalue(), err.getvalue())


def cli_json(*arguments):
    finished = cli(*arguments, "--json")
    assert finished.status == 0, finished.err
    return json.loads(finished.out)


def cli_error(*arguments):
    """The one line with which a command refuses."""
    finished = cli(*arguments)
    assert (finished.status, finished.out) == (2, ""), finished
    (line,) = finished.err.splitlines()
    return line
