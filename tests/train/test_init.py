"""Starting a run from other weights."""

import json
from pathlib import Path

import numpy as np
import pytest

import pyragym
from pyragym.agents.neural.shipped import network_file
from pyragym.train import train
from support.cli import cli, cli_error
from support.games import positions
from support.runs import config_of, stop_at, tiny_run

pytestmark = pytest.mark.usefixtures("here")

STILL = {"learning_rate": 0, "validations": 0}


def chances(agent, game):
    game = pyragym.make_game(game)
    views = game.views(positions(game, 10, "tips"))
    return (
        pyragym.make_agent(agent, game)
        .decide_afresh(views, np.zeros(len(views), np.uint64))
        .probabilities
    )


@pytest.mark.parametrize(
    ("game", "algo", "changes"),
    [
        ("tripeaks", None, {"comparing_rate": 0}),
        ("tripeaks", "ppo", {"envs": 16}),
        ("drinking-bluff", None, {"envs": 16}),
    ],
)
def test_a_run_that_learns_nothing_plays_as_best_does(game, algo, changes):
    keywords = {"steps": 1, "deals": 2, "report": False, "changes": STILL | changes}
    train(game, algo=algo, init="best", out="run", **keywords)
    weights = network_file(
        pyragym.make_game(game), game
    )  # best itself breaks its network's ties by the tips
    assert chances("run", game) == pytest.approx(chances(weights, game), abs=1e-4)
    usual = "value" if game == "tripeaks" else "ppo"
    assert (config_of("run")["algo"], config_of("run")["init"]) == (algo or usual, "best")


def test_a_run_takes_the_network_of_the_one_it_starts_from():
    tiny_run("first", network="mlp", changes={"hidden": [8], "observation": "compact"})
    train("tripeaks", init="first", out="second", steps=1, deals=2, changes=STILL, report=False)
    assert np.array_equal(chances("first", "tripeaks"), chances("second", "tripeaks"))
    assert config_of("second")["network"] == "mlp"


@pytest.mark.slow
def test_value_learning_starts_from_ppos_critic():
    tiny_run("ppo")
    changes = STILL | {"comparing_rate": 0}
    train("tripeaks", algo="value", init="ppo", out="value", steps=1, deals=2, changes=changes)
    ppo, value = (pyragym.make_agent(name, "tripeaks").network.layers for name in ("ppo", "value"))
    assert np.array_equal(ppo[-1][0][:, 1:], value[-1][0]) and ppo[-1][1][1] - 2 == value[-1][1]


@pytest.mark.slow
def test_a_run_keeps_its_start_if_it_only_gets_worse_and_resumes_without_it():
    changes = {"envs": 32, "batch_size": 64, "learning_rate": 0.3, "validation_deals": 300}
    with pytest.raises(KeyboardInterrupt):
        keywords = {"steps": 3000, "changes": changes, "progress": stop_at(0.5)}
        train("tripeaks", algo="ppo", init="best", out="run", **keywords)
    assert cli("train", "tripeaks", "--out", "run", "--resume", "--deals", 5).status == 0
    assert json.loads(Path("run/best.json").read_text())["training"]["steps"] == 0
    assert config_of("run")["init"] == "best"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tripeaks --init tips", "tips has no weights to start from"),
        ("tripeaks --init best --network mlp", "best has the network moves"),
        ("tripeaks --init best --set hidden=7", "the weights to start from have hidden"),
        ("level --init best", "with the move features of another game"),
        ("pyramid --init run", "was made for tripeaks"),
    ],
)
def test_weights_that_cannot_start_a_run(line, message):
    tiny_run("run", steps=1)
    assert message in cli_error("train", *line.split())
    assert not Path("runs").exists()
