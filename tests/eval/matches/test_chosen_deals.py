import csv
import json

import pytest

import pyragym
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.replays import read_replays
from support.cli import cli, cli_error, cli_json


def per_deal(*arguments):
    finished = cli("eval", *arguments, "--csv", "-", "--per-deal")
    return list(csv.reader(finished.out.splitlines()))[1:]


def test_a_deal_gives_the_result_that_it_has_in_the_suite():
    suite = per_deal("tripeaks-wrap", "greedy", "--deals", 30)
    assert len({tuple(row[1:]) for row in suite}) > 2
    assert per_deal("tripeaks-wrap", "greedy", "--deal", "10-29") == suite[10:]
    chosen = per_deal("tripeaks-wrap", "greedy", "--deal", 7, "--deal", "2..4")
    assert chosen == [suite[7], *suite[2:5]]


@pytest.mark.parametrize("preset", ["tripeaks", "drinking-bluff"])
def test_one_deal_is_enough(preset):
    result = pyragym.evaluate(preset, "random", deal=17)
    assert (result["suite"], result["deals"]) == ("chosen", 1)
    assert "1 chosen deal" in str(result) and "deals" not in str(result)


def test_decks_from_a_file_a_list_and_pysolfc_agree(here):
    decks = [parse_deal(f"pysol:{number}") for number in range(1, 21)]
    (here / "decks").write_text("# twenty\n" + "\n".join(decks))
    from_file = per_deal("tripeaks-wrap", "greedy", "--decks", "decks")
    by_name = per_deal("tripeaks-wrap", "greedy", "--deal", "pysol:1-20")
    assert (from_file[0][0], by_name[-1][0]) == ("line 2", "pysol:20")
    assert [row[1:] for row in from_file] == [row[1:] for row in by_name]
    (row,) = pyragym.evaluate("tripeaks", "clairvoyant", decks=decks)["agents"]
    assert row["wins"] == sum(pyragym.solve("tripeaks", deck=deck).solvable for deck in decks) < 20


@pytest.mark.parametrize("preset", ["pyramid", "drinking-memory"])
def test_games_from_decks_are_recorded_whole(preset, here):
    result = pyragym.evaluate(preset, "tips", deal="pysol:5-9", record="games")
    replays = list(read_replays("games"))  # which plays each, and checks its payoffs
    assert {replay.deal for replay in replays} == {parse_deal(f"pysol:{n}") for n in range(5, 10)}
    total = sum(replay.payoffs[replay.seat] for replay in replays)
    assert total / len(replays) == pytest.approx(result["agents"][0]["mean"])


def test_solve_takes_ranges():
    out = cli("solve", "tripeaks", "--deal", "3-5", "--deal", "pysol:999-1000", "--json").out
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["deal"] for line in lines] == [3, 4, 5, "pysol:999", "pysol:1000"]
    assert lines[1] == cli_json("solve", "tripeaks", "--deal", 4)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--deal 9-3", "runs backwards; write 3-9"),
        ("--deal 1,2,3", "looks like a range or a list"),
        ("--deal pysol:0-3", "from 1 to"),
        ("--deal pysol:1-99999999", "1,000,000 at most"),
        (f"--deal 1-{2**53}", "a deal number must be"),
        ("--deal 1 --deal pysol:1", "not both"),
        ("--deal 1 --decks file", "not both"),
        ("--deal 1-9 --deals 5", "no number of deals"),
        ("--deal 1 --suite validation", "no suite"),
        ("--decks missing", "cannot read missing"),
    ],
)
def test_a_bad_choice_is_refused(flags, message, here):
    assert message in cli_error("eval", "tripeaks", "tips", *flags.split())
