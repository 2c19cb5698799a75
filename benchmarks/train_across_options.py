"""Train the networks that play options with no preset: python benchmarks/train_across_options.py.

Each learns on deals that take many sets of options in turn, and starts from a preset's network.
Name some networks to train only those. Runs are kept in runs/across, so an
interrupted job carries on.
"""

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from combinations import sample_games

from pyragym.agents.drinking.training import FORESIGHT
from pyragym.agents.families import agents_for
from pyragym.agents.neural import shipped
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.weights import network_agent, save_network
from pyragym.envs.games import Game, make_game
from pyragym.train.learners import make_learner, torch_threads
from pyragym.train.loop import Loop
from pyragym.train.parts import Parts
from pyragym.train.runs import checkpoint
from pyragym.train.runs.config import TRAIN, Runtime, make_config
from pyragym.train.settings.choosing import settings_for
from pyragym.train.settings.kinds import AnySettings
from pyragym.train.validation import Validation

KEPT = Path("runs/across")
COMMAND = "python benchmarks/train_across_options.py"
POOL = [*["latest"] * 3, *["tips"] * 10, "mixed", "odds"]

# Titles are paid at the very end, and are small beside sips.
FOR_TITLES = {"gamma": 1.0, "gae_lambda": 0.9, "value_weight": 1.0, "learning_rate": 7e-4}


@dataclass(frozen=True)
class Mixture(Game):
    """A game whose deals take other games of its family in turn, as those of many levels do."""

    games: list[Game]

    @functools.cached_property
    def variants(self) -> list[Game]:
        return self.games


Plan = tuple[Game, Parts, AnySettings]


def fine_tuning(start: str, game: Game, games: list[Game], **changes: Any) -> Plan:
    """From a shipped network, with no weight yet on any newer feature of its `encoding`."""
    (weight, bias), *later = shipped.shipped_network(game, start).layers
    features = agents_for(game).features[changes.get("encoding", 0) - 1]
    widened = np.pad(weight, ((0, features.size - len(weight)), (0, 0)))
    parts = Parts(
        init=network_agent(start, game, Network.of_layers(features, [(widened, bias), *later]))
    )
    settings = settings_for(game, parts, changes=changes | {"validations": 0})
    return Mixture(game.preset, game.options, games), parts, settings


def one_pass() -> Plan:
    games = sample_games("pyramid", 32, seed=1, redeals=[0])
    return fine_tuning("pyramid-covering", make_game("pyramid-covering"), games, learning_rate=1e-3)


def redeals() -> Plan:
    """Few redeals and unlimited ones count double, as they change play the most."""
    counts = [1, 1, 2, 2, 3, 4, 6, 9, "unlimited", "unlimited"]
    games = [game for n in counts for game in sample_games("pyramid", 32, seed=1, redeals=[n])]
    changes = {"learning_rate": 1e-3, "comparing_rate": 2e-5, "solver_teaches": False}
    return fine_tuning("pyramid-microsoft", make_game("pyramid-microsoft"), games, **changes)


def bluffing(objective: str, start: str, **changes: Any) -> Plan:
    """Each objective needs a network of its own, as no feature tells them apart."""
    games = sample_games("drinking-bluff", 1000, seed=1, mode=["bluff"], objective=[objective])
    usual = {"pool": POOL, "entropy": 0.05, "learning_rate": 1.5e-3, "averaging": 0.9}
    usual |= FORESIGHT | {"encoding": 3}
    largest = make_game("drinking-bluff", players=8, objective=objective)
    return fine_tuning(start, largest, games, **usual | changes)


NETWORKS: dict[str, tuple[Callable[[], Plan], int]] = {  # each with its steps
    "pyramid-one-pass": (one_pass, 20_000_000),
    "pyramid-with-redeals": (redeals, 30_000_000),
    "bluff-net": (lambda: bluffing("net", "drinking-bluff"), 8_000_000),
    "bluff-sober": (lambda: bluffing("sober", "bluff-net"), 4_000_000),
    "bluff-titles": (lambda: bluffing("titles", "bluff-net", **FOR_TITLES), 6_000_000),
}


def train_and_ship(name: str) -> None:
    (make_plan, steps), folder = NETWORKS[name], KEPT / name
    folder.mkdir(parents=True, exist_ok=True)
    game, parts, settings = make_plan()
    learner = make_learner(game, settings, 0, parts, Runtime(workers=1))
    config = make_config(TRAIN, game, parts, settings, steps=steps)
    loop = Loop(config, learner, Validation(game), 1, folder)
    if (folder / checkpoint.NAME).exists():
        loop.restore()
    loop.run(lambda _share, status: print(name, status, end="\r", flush=True), lambda _row: None)
    training = {"algo": config.algo, "command": COMMAND, "steps": learner.steps}
    # The running average never quite forgets a first weight, and tiny floats slow some processors.
    tensors = {key: array * (abs(array) > 1e-20) for key, array in loop.kept.tensors.items()}
    save_network(shipped.network_file(game, name), loop.kept.with_tensors(tensors), game, training)


if __name__ == "__main__":
    with torch_threads(1):
        for network in sys.argv[1:] or NETWORKS:
            train_and_ship(network)
