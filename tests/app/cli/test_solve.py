import json
from pathlib import Path

import pytest

import pyragym
from pyragym.seeds import winnable
from support.cli import cli, cli_error, cli_json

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
        ("eval pyramid tips --suite winnable --rule draw=3", "only for our own presets"),
        ("eval pyramid tips --suite winnable --deals 5000", "from 1 to 2000"),
    ],
)
def test_mistakes(command, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.txt").write_text(f"{deck(0)}\nAs Td\n")
    (tmp_path / "empty.txt").write_text("\n")
    assert message in cli_error(*command.split())


def test_a_fair_solution_is_a_chance_for_the_position_and_for_each_move(here):
    # The 7 needs a 6 or an 8 from two draws, unless it goes on the 6 at once.
    Path("position").write_text("7\nwaste: 6\nstock: 2")
    Path("level.txt").write_text("o\nstock: 2")
    found = cli_json("solve", "level.txt", "position", "--fair")
    assert found["chance"] == 1 and list(found["chances"]) == ["play 7", "draw"]
    assert found["chances"]["draw"] == pytest.approx(1 - 43 / 50 * 42 / 49)
    assert (
        "wins 100.000%; after play 7 100.000%, draw 26.286%"
        in cli("solve", "level.txt", "position", "--fair").out
    )


def test_a_fair_solution_does_not_look_at_the_order_of_the_stock():
    env = pyragym.make_env("golf-wrap").unwrapped
    env.reset(options={"deal": 1})
    deck, moves = env.deck.split(), []
    while moves.count(35) < 6:
        moves.append(min(env.legal_moves()))
        env.step(moves[-1])
    other = [*deck[:42], *reversed(deck[42:])]
    first, second = (
        pyragym.solve("golf-wrap", deck=" ".join(cards), after=moves, fair=True)
        for cards in (deck, other)
    )
    assert first == second and 0 < first.chance < 1


@pytest.mark.parametrize("preset", ["tripeaks", "pyramid", "tuts-tomb", "black-hole", "golf"])
def test_a_game_that_is_over_has_a_fair_chance_of_one_or_nothing(preset):
    env = pyragym.make_env(preset).unwrapped
    env.reset(options={"deal": pyragym.seeds.winnable(preset)[0]})
    start = env.get_state()
    for action in pyragym.solve(env).actions:
        env.step(action)
    assert pyragym.solve(env, fair=True).chance == 1
    env.set_state(start)
    while env.legal_moves():
        env.step(max(env.legal_moves()))
    assert pyragym.solve(env, fair=True).chance == 0


@pytest.mark.parametrize("arguments", ["tripeaks", "golf --memory 50", "golf --nodes 1000"])
def test_out_of_reach_a_fair_solution_is_undecided(arguments):
    command = "solve", *arguments.split(), "--deal", 0, "--fair"
    assert cli_json(*command)["chance"] is None and "undecided" in cli(*command).out


def test_a_fair_solution_is_never_the_shortest():
    assert "cannot be the shortest" in cli_error(
        "solve", "golf", "--deal", 0, "--fair", "--shortest"
    )
