"""A file that was asked for is written, whatever becomes of the printing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import cli

pytestmark = pytest.mark.usefixtures("here")

EVAL = ("eval", "tripeaks", "greedy", "--deals", "5")


def run(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
    command, environment = [sys.executable, "-m", "pyragym", *arguments], os.environ | variables
    return subprocess.run(command, stdout=stdout, stderr=stderr, env=environment, input=b"")


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_costs_no_csv(closed_pipe, unbuffered):
    finished = run(*EVAL, "--csv", "a.csv", stdout=closed_pipe, PYTHONUNBUFFERED=unbuffered)
    assert "greedy" in Path("a.csv").read_text()
    assert finished.returncode == 1 and b"Error" not in finished.stderr


def test_a_closed_pipe_costs_no_gif(closed_pipe):
    cli(*EVAL, "--record", "g")
    run("replay", "g", "--gif", "a.gif", stdout=closed_pipe, stderr=closed_pipe)
    assert Path("a.gif").read_bytes().startswith(b"GIF")


def test_a_name_that_the_output_cannot_encode_is_spelled_out():
    Path("mine.py").write_text("def 策(view, rng):\n    return None\n", "utf-8")
    finished = run(*EVAL, "py:mine.py:策", "--csv", "a.csv", PYTHONIOENCODING="ascii")
    assert finished.returncode == 0 and rb"py:mine.py:\u7b56" in finished.stdout
    assert "py:mine.py:策" in Path("a.csv").read_text("utf-8")

    played = run("play", "drinking-bluff", "--player", "Zoë", PYTHONIOENCODING="ascii")
    assert played.returncode == 0 and rb"Zo\xeb, this is your hand" in played.stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_costs_no_printed_result():
    Path(".a.csv.partial").symlink_to("/dev/full")
    status, out, err = cli(*EVAL, "--csv", "a.csv")
    assert status == 1 and "greedy" in out and "No space left" in err
