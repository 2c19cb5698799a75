"""A file that was asked for is written, whatever becomes of the printing."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import pyragym
from support.cli import cli, cli_error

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


@pytest.mark.slow
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_costs_no_csv(closed_pipe, unbuffered):
    finished = run(*EVAL, "--csv", "a.csv", stdout=closed_pipe, PYTHONUNBUFFERED=unbuffered)
    assert "greedy" in Path("a.csv").read_text()
    assert finished.returncode == 1 and b"Error" not in finished.stderr


@pytest.mark.slow
def test_a_closed_pipe_costs_no_gif(closed_pipe):
    cli(*EVAL, "--record", "g")
    run("replay", "g", "--gif", "a.gif", stdout=closed_pipe, stderr=closed_pipe)
    assert Path("a.gif").read_bytes().startswith(b"GIF")


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ("export tripeaks tips set-v0 --deals 20", "main_data.hdf5"),
        ("eval tripeaks tips --deals 2000 --record games.jsonl", "games.jsonl"),
        ("eval tripeaks tips --deals 30000 --csv d.csv --per-deal", "d.csv"),
    ],
)
def test_a_full_disk_is_one_line_that_names_the_file(arguments, file, here):
    line = f"ulimit -f 100; exec {shlex.quote(sys.executable)} -m pyragym {arguments}"
    environment = os.environ | {"MINARI_DATASETS_PATH": str(here)}
    finished = subprocess.run(["sh", "-c", line], capture_output=True, text=True, env=environment)
    (error,) = [line for line in finished.stderr.splitlines() if "compiling" not in line]
    assert finished.returncode == 1 and re.fullmatch(f"error: .*{file}: File too large", error)


def test_an_interrupted_evaluation_leaves_the_finished_csv():
    def stop(done, _total):
        if done > 5000:
            raise KeyboardInterrupt

    pyragym.evaluate("tripeaks", "tips", 10, per_deal="d.csv")
    finished = Path("d.csv").read_text()
    with pytest.raises(KeyboardInterrupt):
        pyragym.evaluate("tripeaks", "tips", 20_000, per_deal="d.csv", progress=stop)
    assert Path("d.csv").read_text() == finished and list(Path().iterdir()) == [Path("d.csv")]


@pytest.mark.slow
@pytest.mark.parametrize("more", [[], ["--workers", "2", "--deals", "256"]])
def test_what_an_agent_prints_stays_out_of_the_json(more):
    Path("mine.py").write_text("print('loaded')\ndef talk(view, rng):\n    print('thinking')\n")
    finished = run(*EVAL, "py:mine.py:talk", "--json", *more)
    assert json.loads(finished.stdout)["agents"][1]["left_to_tips"] == 1
    assert b"loaded" in finished.stderr and b"thinking" in finished.stderr


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("py", "def leave(view, rng): sys.exit(0)"),
        ("py", "sys.exit(0)"),
        ("policy", "def leave(): return lambda *_: sys.exit(0)"),
    ],
)
def test_an_agent_that_exits_has_failed(kind, code):
    Path("mine.py").write_text(f"import sys\n{code}\n")
    status, out, err = cli(*EVAL, f"{kind}:mine.py:leave")
    assert (status, out) == (2, "") and "SystemExit" in err


def test_no_output_takes_the_name_of_another_kind():
    cli(*EVAL, "--record", "g")
    assert "written as a .gif" in cli_error("replay", "g", "--gif", "g.html")
    assert "written as a .csv" in cli_error(*EVAL, "--csv", "a.xlsx")
    assert list(Path().iterdir()) == [Path("g")]
