import json

import pytest

import pyragym
from pyragym.seeds import winnable
from support.cli import cli, cli_error

GAME = "pyramid-microsoft"
WON = winnable(GAME)[0]
LOST = min(set(range(50)) - set(winnable(GAME)))


def deck(deal):
    env = pyragym.make_env(GAME).unwrapped
    env.reset(options={"deal": deal})
    return env.deck


def answers(*arguments):
    status, out, err = cli("solve", GAME, *arguments, "--json")
    assert status == 0, err
    return [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gets_a_line_a_deck(encoding, tmp_path):
    text = f"# two decks\r\n{deck(WON)}\r\n\r\n{deck(LOST).replace(' ', ',')}  # lost\r\n"
    (tmp_path / "decks.txt").write_bytes(text.encode(encoding))
    won, lost = answers(tmp_path / "decks.txt", "--workers", 2)
    assert (won["line"], won["solvable"], won["moves"]) == (2, True, pyragym.solve(GAME, WON).moves)
    assert (lost["line"], lost["solvable"], lost["moves"]) == (4, False, [])


def test_from_mid_game_and_within_a_limit():
    (whole,) = answers("--deal", WON)
    (rest,) = answers(
        "--deal", WON, "--after", ", ".join(whole["moves"][:-1]).upper(), "--shortest"
    )
    assert len(rest["moves"]) == 1 and rest["shortest"]
    assert answers("--deal", WON, "--nodes", 3)[0]["solvable"] is None
    assert "unknown (stopped after 3 nodes" in cli("solve", GAME, "--deal", WON, "--nodes", 3).out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve pyramid", "either a FILE"),
        ("solve pyramid bad.txt --deal 1", "either a FILE"),
        ("solve pyramid missing.txt", "cannot read missing.txt"),
        ("solve pyramid bad.txt", "bad.txt, line 2: a deck needs 52 different cards, not 2"),
        ("solve pyramid empty.txt", "holds no deck"),
        (
            "solve pyramid --deal 1 --after drw",
            "move 1: 'drw' is no move; did you mean 'draw'",
        ),
        ("solve pyramid --deal 1 --memory 0", "memory limit"),
        ("solve drinking-bluff --deal 1", "only a solitaire"),
        ("eval pyramid tips --suite winnable --rule draw=3", "only for the presets"),
        ("eval pyramid tips --suite winnable --deals 5000", "from 1 to 2000"),
    ],
)
def test_mistakes(command, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.txt").write_text(f"{deck(0)}\nAs Td\n")
    (tmp_path / "empty.txt").write_text("\n")
    assert message in cli_error(*command.split())
