"""Replays and CSV."""

import csv
import json
import shutil

import numpy as np
import pytest
from PIL import Image

import pyragym
from pyragym.agents import BatchPolicy
from pyragym.envs.notation.replays import read_replays
from pyragym.eval.matches import play
from support.cli import CASES, cli, cli_error, cli_json

pytestmark = pytest.mark.usefixtures("here")


def rows_of(name):
    with open(name, newline="", encoding="utf-8") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("game", "other"), [("pyramid-redeal", "greedy"), ("drinking-memory", "odds")]
)
def test_replays_and_rows_are_the_games_that_were_counted(game, other):
    plain = cli_json("eval", game, "tips", other, "--deals", 40)
    files = ("--record", "games.jsonl", "--csv", "deals.csv", "--per-deal")
    assert cli("eval", game, "tips", other, "--deals", 40, *files).status == 0
    replays, rows = list(read_replays("games.jsonl")), rows_of("deals.csv")
    assert [int(row["deal"]) for row in rows] == list(range(40))
    for agent in plain["agents"]:
        own = [r.payoffs[r.seat] for r in replays if r.players[r.seat] == agent["agent"]]
        by_deal = np.reshape(own, (40, -1)).mean(axis=1)
        assert by_deal.mean() == pytest.approx(agent["mean"])
        assert by_deal.tolist() == [float(row[agent["agent"]]) for row in rows]


def test_only_the_deals_that_differ():
    flags = ("--record", "g.jsonl", "--only-differing", "--csv", "d.csv", "--per-deal")
    cli("eval", "tripeaks", "greedy", "--deals", 60, *flags)
    differing = [int(row["deal"]) for row in rows_of("d.csv") if row["greedy"] != row["tips"]]
    assert [replay.deal for replay in read_replays("g.jsonl")] == sorted(differing * 2) != []
    assert len(cli("replay", "g.jsonl", "--list").out.splitlines()) == 2 * len(differing)


def test_a_name_stays_text_in_csv_and_in_replays():
    agent = pyragym.make_agent("odds", "drinking-bluff")
    agent.name = '=HYPERLINK("x")\x1b[2J'
    result = pyragym.evaluate("drinking-bluff", agent, 2, per_deal="d.csv", record="g.jsonl")
    result.to_csv("a.csv")
    (row,) = rows_of("a.csv")
    assert row["agent"] == '\'=HYPERLINK("x")\\x1b[2J' and row["agent"] in rows_of("d.csv")[0]
    assert float(row["mean"]) == result["agents"][0]["mean"] and "call_rates_5" in row
    shown = cli("replay", "g.jsonl").out
    assert "\x1b" not in shown and "HYPERLINK" in shown


def test_an_illegal_move_is_recorded_as_such():
    game = pyragym.make_game("tripeaks")
    pyragym.evaluate(game, BatchPolicy(lambda _, masks: masks.argmin(axis=1), game), 1, record="g")
    assert "move 1 of 1: the illegal action 0; lost by an illegal action" in cli("replay", "g").out


@pytest.mark.slow
def test_a_replay_prints_every_move_or_becomes_a_gif():
    cli("eval", "tripeaks", "tips", "--deals", 2, "--record", "g.jsonl")
    moves = len(next(read_replays("g.jsonl", 2)).moves)
    assert cli("replay", "g.jsonl", "--game", 2).out.count(f" of {moves}: ") == moves
    assert cli("replay", "g.jsonl", "--game", 2, "--gif", "g.gif").status == 0
    with Image.open("g.gif") as gif:
        assert gif.n_frames == moves + 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format_version is 2, and this pyragym reads up to 1"),
        ({"rules_version": 9}, "rules_version is 9"),
        ({"moves": [0]}, "move 1, action 0, is not legal"),
        ({"moves": [28, 99]}, "each move must be a whole number from 0 to 28"),
        ({"moves": [28]}, "its moves give the payoffs null"),
        ({"deal": None}, "a deal number"),
        ({"options": {"wrap": 3}}, "wrap cannot be 3"),
        ({"players": []}, "1 names"),
        (None, "damaged or cut short"),
    ],
)
def test_a_damaged_replay_names_its_line_and_spoils_no_other(change, message, here):
    cli("eval", "tripeaks", "tips", "--deals", 2, "--record", "g")
    first, second = (here / "g").read_text().splitlines()
    damaged = json.dumps(json.loads(second) | change) if change else second[:50]
    (here / "g").write_text(f"{first}\n\n{damaged}")
    line = cli_error("replay", "g")
    assert "g, line 3: " in line and message in line
    cli("eval", "tripeaks", "tips", "--deals", 1, "--record", "g")
    assert cli("replay", "g", "--game", 1).out == cli("replay", "g", "--game", 3).out != ""


@pytest.mark.parametrize(
    "flags",
    [
        "--record notes",
        "--csv notes",
        "--csv no/a.csv",
        "--record .",
        "--record -",
        "--csv - --json",
        "--per-deal",
        "--only-differing",
    ],
)
def test_no_other_file_is_written_over(flags, here):
    (here / "notes").write_text("mine")
    assert cli_error("eval", "tripeaks", "greedy", *flags.split())
    assert [path.read_text() for path in here.iterdir()] == ["mine"]


def test_the_whole_games_around_a_cut_line_are_listed_and_resumed(here):
    shutil.copy(CASES / "cut-line.jsonl", "g")
    listed = cli("replay", "g", "--list")
    assert [line.split(",")[0] for line in listed.out.splitlines()] == [
        "1: drinking-bluff",
        "3: tripeaks",
    ]
    resumed = cli("play", "tripeaks", "--resume", "g", typed=["draw"])
    assert next(read_replays("g", 4)).moves == (28, 28)
    for status, _, err in (listed, resumed):
        assert status == 0 and err.startswith("notice: g, line 2: it is damaged or cut short")
    assert "--list and --game N" in cli_error("replay", "g")


def test_a_file_with_no_whole_game_is_refused(here):
    (here / "g").write_text('{"format":"pyragym-replay","for')
    status, _, err = cli("play", "tripeaks", "--resume", "g")
    assert status == 2 and "holds no whole game" in err


@pytest.mark.parametrize("flags", [(), ("--per-deal",)])
def test_csv_can_go_to_standard_output(flags, here, monkeypatch):
    monkeypatch.setattr(play, "CHUNK", 2)
    command = ("eval", "tripeaks", "greedy", "--deals", 5, *flags, "--csv")
    printed = list(csv.DictReader(cli(*command, "-").out.splitlines()))
    assert not list(here.iterdir())
    cli(*command, "a.csv")
    untimed = {"seconds_per_game": ""}
    assert [row | untimed for row in printed] == [row | untimed for row in rows_of("a.csv")]
    assert len(printed) == (5 if flags else 1)


def test_a_line_that_is_no_utf_8_is_named_and_spoils_no_other(here):
    pyragym.evaluate("tripeaks", "tips", 2, record="games.jsonl")
    path = here / "games.jsonl"
    path.write_bytes(path.read_bytes().replace(b"tips", b"t\xffps", 1))
    assert "line 1: it is not UTF-8" in cli_error("replay", path)
    assert cli("replay", path, "--game", 2).status == 0
