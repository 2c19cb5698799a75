import functools
import itertools
import json
from pathlib import Path

import numpy as np
import pytest

import pyragym
from pyragym import seeds
from pyragym.eval.tuning import search
from support.cli import cli, cli_error, cli_json

OWN_FILE = """
def dawdle(view, rng, chance=0.8, label="x"):
    return "draw" if len(view.stock) and rng.random() < chance else view.moves[0]

class Fragile:
    def __init__(self, depth=2):
        self.depth = depth

    def __call__(self, view, rng):
        assert self.depth < 7, "too deep"

def needs(view, rng, depth):
    return None

def plain(view, rng):
    return None
"""
DAWDLE = ("tune", "tripeaks-wrap", "py:mine.py:dawdle:label=y", "--deals", 60)


@pytest.fixture(autouse=True)
def mine(here):
    (here / "mine.py").write_text(OWN_FILE)


@pytest.mark.slow
def test_it_finds_a_planted_optimum_and_tests_it_as_eval_would():
    result = cli_json(*DAWDLE, "--trials", 14)
    assert result["trials"][0]["parameters"] == {"chance": 0.8}
    assert result["parameters"]["chance"] < 0.3 and result["gain"]["difference_low"] > 0
    assert result["agent"] == f"py:mine.py:dawdle:label='y',chance={result['parameters']['chance']}"
    assert (result["suite"], result["deals"], result["baseline"]["agent"]) == ("test", 300, "tips")
    again = pyragym.evaluate(
        "tripeaks-wrap", [result["agent"], DAWDLE[2], "tips"], 300, baseline=DAWDLE[2]
    )
    assert [row["agent"] for row in result["agents"]] == ["tuned", "untuned", "tips"]
    assert [row["wins"] for row in result["agents"]] == [row["wins"] for row in again["agents"]]
    assert result["gain"].items() <= again["agents"][0].items()


@pytest.mark.parametrize(
    ("suite", "used"), [("test", "validation"), ("winnable", "winnable-validation")]
)
def test_the_trials_share_validation_deals_and_test_deals_are_played_once(suite, used, monkeypatch):
    played = []

    def spy(game, agents, deals, **keywords):
        played.append((keywords["suite"], deals))
        return pyragym.evaluate(game, agents, deals, **keywords)

    monkeypatch.setattr(search, "evaluate", spy)
    result = pyragym.tune("tripeaks", "tips", trials=4, deals=50, test_deals=70, suite=suite)
    assert played == [(used, 50)] * 4 + [(suite, 70)]
    assert list(result["parameters"]) == [
        "uncover.revealed",
        "uncover.beneath",
        "spare.starts",
        "spare.carries",
    ]
    assert [row["agent"] for row in result["agents"]] == ["tuned", "tips"]
    assert "Tuning gained" in str(result) and result["agent"] in str(result)


def test_the_winnable_validation_deals_are_winnable_and_no_test_deals():
    assert seeds.winnable("pyramid", "validation")[0] in seeds.SUITES["validation"]
    result = pyragym.evaluate("pyramid", "clairvoyant", 10, suite="winnable-validation")
    assert result["agents"][0]["mean"] == 1


def test_a_class_at_a_table_with_whole_numbers_on_a_log_scale():
    class Caller:
        def __init__(self, every=1):
            self.every, self.asked = every, 0

        def __call__(self, view, _rng):
            self.asked += view.phase == "respond"
            return (
                ("drink" if self.asked % self.every else "call")
                if view.phase == "respond"
                else None
            )

    ranges = {"every": (1, np.int64(50), "log")}
    result = pyragym.tune("drinking-bluff", Caller, ranges, 5, deals=4, against="honest")
    assert all(type(trial["parameters"]["every"]) is int for trial in result["trials"])
    assert result["agent"] == f"Caller:every={result['parameters']['every']}" != "Caller:every=1"
    assert result["against"] == ["honest"] * 3


@pytest.mark.slow
def test_a_resumed_search_goes_as_an_unbroken_one(here):
    whole = cli_json(*DAWDLE, "--trials", 12, "--deals", 10, "--out", "whole.json")
    cli_json(*DAWDLE, "--trials", 5, "--deals", 10)
    resumed = cli_json(*DAWDLE, "--trials", 12, "--deals", 10, "--resume")
    assert (
        resumed["trials"] == whole["trials"] and resumed["out"] == "runs/tune-tripeaks-wrap-1.json"
    )
    assert "had deals 10, and cannot go on with 60" in cli_error(*DAWDLE, "--resume")
    assert "never overwritten" in cli_error(*DAWDLE, "--out", "whole.json")


def test_an_agent_that_raises_is_shown_with_its_trial_and_the_finished_ones_are_kept(here):
    command = ("tune", "tripeaks", "py:mine.py:Fragile", "--deals", 2, "--out", "kept.json")
    status, out, err = cli(*command, "--param", "depth=1:9")
    kept = json.loads((here / "kept.json").read_text())["trials"]
    assert (status, out) == (2, "") and "too deep" in err and len(kept) >= 1
    assert (
        f"in trial {len(kept) + 1}, with depth=" in err and f"keeps the {len(kept)} finished" in err
    )
    assert "on deal 1000000000 of tripeaks, move 1" in err and "stock 23" in err
    result = cli_json(*command, "--param", "depth=1:6", "--resume", "--trials", len(kept) + 2)
    assert len(result["trials"]) == len(kept) + 2
    assert all(new.items() <= old.items() for new, old in zip(result["trials"], kept, strict=False))


def test_a_keyword_with_no_default_has_no_untuned_agent():
    result = pyragym.tune("tripeaks", "py:mine.py:needs", {"depth": (1, 3)}, 2, deals=2)
    assert result["gain"] is None and [row["agent"] for row in result["agents"]] == [
        "tuned",
        "tips",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("py:mine.py:dawdle --param chanse=0:1", "did you mean 'chance'"),
        ("py:mine.py:dawdle --param chance=1:0", "from low to high"),
        ("py:mine.py:dawdle --param chance=0-1", "two numbers"),
        ("py:mine.py:dawdle --param chance=0:inf", "two numbers"),
        ("py:mine.py:dawdle --param chance=0,1:0,5", "two numbers"),
        ("py:mine.py:dawdle --param chance=0:1:log", "above 0"),
        ("py:mine.py:dawdle --param chance", "NAME=LOW:HIGH"),
        ("py:mine.py:dawdle --param chance=0:1 --param chance=0:2", "each keyword once"),
        ("py:mine.py:dawdle --param label=0:1", "only a number"),
        ("py:mine.py:plain", "no keyword with a number"),
        ("tips --param spare.starts=-1:1", "from 0 to 1000"),
        ("tips:-spare --param spare.starts=0:1", "unknown keyword"),
        ("tips --suite validation", "unknown suite"),
        ("tips --trials 0", "trials must be"),
        ("tips --test-deals 0", "deals must be"),
        ("tips --resume", "to resume"),
        ("tips --out mine.py", "is no .json file"),
        ("best", "no numbers to tune"),
    ],
)
def test_a_mistake_is_refused_before_any_trial(arguments, message, here):
    assert message in cli_error("tune", "tripeaks", *arguments.split())
    assert not list(here.rglob("*.json"))


def test_two_searches_at_once_keep_their_own_files():
    def start_another(*_):
        if not outs:
            outs.append(None)
            outs.append(pyragym.tune("tripeaks", "tips", trials=1, deals=5)["out"])

    def pausing(view, rng, unused=1.0):
        start_another()  # before the first trial is stored

    outs = []
    outs.append(pyragym.tune("tripeaks", pausing, trials=1, deals=1)["out"])
    assert [Path(out).name for out in outs[1:]] == ["tune-tripeaks-2.json", "tune-tripeaks-1.json"]
    assert len(list(Path("runs").iterdir())) == 2


def test_trials_from_before_an_edit_are_not_mixed_in(here):
    cli_json(*DAWDLE, "--trials", 2)
    (here / "mine.py").write_text(OWN_FILE.replace("< chance", "> chance"))
    assert "dawdle:label=y has changed" in cli_error(*DAWDLE, "--trials", 3, "--resume")


def test_nor_are_those_from_before_a_change_that_the_file_does_not_show():
    def dawdle(view, rng, chance=0.1):
        return "draw" if len(view.stock) and rng.random() < chance * scale else None

    scale = 0
    pyragym.tune("tripeaks-wrap", dawdle, trials=1, deals=30)
    scale = 10
    with pytest.raises(pyragym.UserError, match="dawdle has changed"):
        pyragym.tune("tripeaks-wrap", dawdle, trials=2, deals=30, resume=True)


def test_nor_are_those_against_an_opponent_that_has_changed_or_cannot_be_identified():
    def opponent(view, rng):
        return view.moves[pick()]

    search = functools.partial(pyragym.tune, "drinking-small", "tips", deals=2, against=opponent)
    pick = itertools.repeat(0).__next__
    search(trials=1)
    pick = itertools.repeat(-1).__next__
    with pytest.raises(pyragym.UserError, match="opponent has changed"):
        search(trials=2, resume=True)
    pick = functools.partial(np.random.default_rng(0).integers, -1, 1)
    search(trials=1)
    with pytest.raises(pyragym.UserError, match="nothing shows that opponent is unchanged"):
        search(trials=2, resume=True)
