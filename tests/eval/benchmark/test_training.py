"""What an entry states about its training, and where that puts it."""

import pytest

import pyragym
from pyragym.eval.benchmark.training import Training, stated_training, training_of
from support.cli import ROOT

pytestmark = pytest.mark.usefixtures("here")
TRIPEAKS = pyragym.make_game("tripeaks")


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def run_of(out, game="tripeaks", **setup):
    quick = {"steps": 1000, "deals": 2, "report": False, "changes": {"validations": 0}}
    run = pyragym.train.train(game, out=out, **quick, **setup)
    return pyragym.make_agent(f"py:{run.folder}", game), run.steps


@pytest.mark.slow
def test_our_own_runs_state_their_training_and_a_flag_can_only_add_to_it(here):
    plain, steps = run_of("plain", network="mlp")
    assert training_of(plain, TRIPEAKS, Training()) == (steps, [])
    assert training_of(plain, TRIPEAKS, stated_training(5, "none")) == (steps, [])
    assert training_of(plain, TRIPEAKS, stated_training(10**6, "teacher")) == (10**6, ["teacher"])
    wrapped = pyragym.make_game("tripeaks-wrap")
    assert training_of(plain, wrapped, Training()).uses == ["other-games"]

    value, _ = run_of("value", algo="value")
    assert training_of(value, TRIPEAKS, stated_training(0, "none")).uses == [
        "features",
        "simulator",
    ]
    searching = pyragym.agents.search(plain, TRIPEAKS)
    assert training_of(searching, TRIPEAKS, Training()) == (steps, ["simulator"])

    # Nothing tells what these took.
    tuned, _ = run_of("tuned", init="plain")
    own, _ = run_of("own", network=f"py:{ROOT}/examples/network.py:make_network")
    (here / "plain/config.json").unlink()
    for agent in (tuned, plain):
        assert training_of(agent, TRIPEAKS, Training()) == (None, None)
    assert training_of(own, TRIPEAKS, Training()).uses is None


def test_a_run_of_the_first_release_states_its_training():
    agent = pyragym.make_agent(ROOT / "tests/stored/run-1", TRIPEAKS)
    assert training_of(agent, TRIPEAKS, Training()) == (3072, ["features"])


@pytest.mark.parametrize(
    ("steps", "uses", "group"),
    [
        (2_015_232, "none", "within 2 M steps a task"),
        (3_000_000, [], "within 20 M steps a task"),
        (10**9, "none", "with any number of steps"),
        (10, ["teacher"], "listed apart: reference marks, and agents that see or use more"),
        (10, None, "listed apart: agents that do not state their training"),
        (None, "none", "listed apart: agents that do not state their training"),
    ],
)
def test_a_statement_makes_a_result_citable_and_decides_its_table(steps, uses, group):
    result = pyragym.benchmark(first_legal, tracks=["reading"], steps=steps, uses=uses)
    assert result["steps"] == steps and result["citable"] == (None not in (steps, uses))
    assert ("give --steps, and --uses" in str(result)) != result["citable"]
    before = str(result).partition("\nfirst_legal  ")[0]
    assert before.rpartition("Track reading, ")[2].startswith(f"{group}.")


def test_the_validation_suite_is_not_citable():
    statement = {"tracks": ["reading"], "steps": 0, "uses": "none"}
    test = pyragym.benchmark(first_legal, **statement)
    validation = pyragym.benchmark(first_legal, suite="validation", **statement)
    assert (validation["suite"], validation["citable"]) == ("validation", False)
    assert validation["tasks"][0]["raw"] != test["tasks"][0]["raw"]
