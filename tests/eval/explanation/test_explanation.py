import json

import pytest

import pyragym
from pyragym.agents.rulebooks.players import rules_agent
from pyragym.agents.rulebooks.rules import Frequency, Points
from pyragym.eval.explanation import choices
from pyragym.seeds import SUITES, TRAINING
from support.cli import ROOT, cli, cli_error, cli_json


def texts(found):
    return [rule["text"] for rule in found["rules"]]


def test_greedy_is_one_rule_and_random_is_none():
    found = pyragym.explain("tripeaks", "greedy", 50, training_deals=100)
    assert texts(found) == ["Subtract 1 if the move is a draw."] and found[
        "agreement"
    ] == pytest.approx(1)
    found = pyragym.explain("tripeaks", "random", 50, training_deals=20)
    assert found["rules"] == [] and "There are none" in str(found)


def test_planted_points_are_found_again():
    planted = {"is_hopeless": -9, "is_draw": -2, "freed": 3, "pairs_waste": 5}
    game = pyragym.make_game("pyramid")
    agent = rules_agent("planted", game, [Points(feature=f, points=p) for f, p in planted.items()])
    found = pyragym.explain(game, agent, 50, training_deals=500, max_rules=4)
    signs = {rule["feature"]: rule["points"] > 0 for rule in found["rules"]}
    assert signs == {feature: points > 0 for feature, points in planted.items()}
    assert found["agreement"] > 0.98


@pytest.mark.slow
def test_planted_frequencies_are_found_again():
    planted = [
        Frequency(habit="true_claim", at_least={}, frequency=1.0),
        Points(habit="bluff", feature="their_calls", points=-1),
        Frequency(habit="bluff", at_least={"stake": 4}, frequency=0.7),
        Frequency(habit="bluff", at_least={}, frequency=0.1),
        Frequency(habit="call", at_least={"their_times_caught": 2}, frequency=0.9),
        Frequency(habit="call", at_least={}, frequency=0.25),
        Frequency(habit="remembered_slot", at_least={}, frequency=1.0),
    ]
    agent = rules_agent("planted", pyragym.make_game("drinking-bluff"), planted)
    found = pyragym.explain("drinking-bluff", agent, 10, training_deals=40)
    assert json.loads(json.dumps(found)) == found and found.agent().rules == planted
    assert found["agreement"] == pytest.approx(1)
    assert [result["against"][0] for result in found["evaluations"]] == ["tips", "mixed"]


@pytest.mark.slow
def test_a_value_network_gives_rules_that_beat_the_tips_from_training_deals_alone(monkeypatch):
    played, turns_taken = [], choices.turns_taken

    def spy(game, seats, deals, *rest):
        played.extend(deals.tolist())
        return turns_taken(game, seats, deals, *rest)

    monkeypatch.setattr(choices, "turns_taken", spy)
    found = pyragym.explain(
        "tripeaks", "best", 4000, training_deals=300, max_rules=8, suite="validation"
    )
    assert played == [*TRAINING[:900], *SUITES["validation"][:300]]
    (row,) = found["evaluations"][0]["agents"]
    assert len(found["rules"]) <= 8 and row["difference_low"] > 0.01
    assert 0.7 < found["agreement"] < 0.95
    (again,) = pyragym.evaluate("tripeaks", found.agent(), 4000, suite="validation")["agents"]
    assert again["wins"] == row["wins"]


@pytest.mark.parametrize(
    ("game", "agent"),
    [
        ("tripeaks", f"py:{ROOT}/examples/heuristic.py:free_most"),
        ("tripeaks", "clairvoyant"),
        (ROOT / "examples/levels", "tips"),
        ("drinking-small", "cfr"),
    ],
)
def test_any_agent_from_the_command_line(game, agent):
    arguments = ("explain", game, agent, "--deals", 20, "--training-deals", 20)
    found, printed = cli_json(*arguments), cli(*arguments).out
    assert 1 <= len(found["rules"]) <= 12 and all(text in printed for text in texts(found))
    assert f"on {found['agreement']:.0%} of its" in printed and "baseline" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("drinking-quick tips", "quick mode"),
        ("tripeaks tips --max-rules 13", "from 1 to 12"),
        ("drinking-bluff tips --max-rules 5", "from 6 to 12"),
        ("tripeaks tips --training-deals 0", "training_deals"),
        ("tripeaks tips --against odds", "opponents"),
        ("tripeaks bset", "did you mean 'best'"),
    ],
)
def test_mistakes(arguments, message):
    assert message in cli_error("explain", *arguments.split())
