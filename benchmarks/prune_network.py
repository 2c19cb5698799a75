"""Remove units that never fire from a shipped network, so that its file is under 1 MB.

python benchmarks/prune_network.py PRESET

Of the first layer's units, it removes those that stay furthest below zero on training deals.
"""

import json
import sys

import numpy as np

import pyragym
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.shipped import network_file, shipped_network
from pyragym.agents.neural.weights import save_network
from pyragym.envs.engine.batch import Batch
from pyragym.envs.games import Game

KEPT_UNITS, GAMES, STEPS, EXPLORATION = 120, 500, 500, 0.1


def highest_inputs(game: Game, network: Network) -> np.ndarray:
    """For each unit of the first layer, the most that any legal move gives it, before the ReLU."""
    (weight, bias), rng = network.layers[0], np.random.default_rng(0)
    players = [pyragym.make_agent(name, game) for name in ("best", "random")]
    batch, highest = Batch(game, GAMES, game.encoding("compact")), np.full(len(bias), -np.inf)
    batch.reset(0)
    for _ in range(STEPS):
        views = game.views(batch.states)
        inputs = network.features.describe(views).features @ weight + bias
        highest = np.maximum(highest, inputs.max(axis=0))
        keys = rng.integers(2**63, size=GAMES, dtype=np.uint64)
        best, random = (player.act(views, keys) for player in players)
        batch.step_and_restart(np.where(rng.random(GAMES) < EXPLORATION, random, best))
    return highest


def prune(preset: str) -> None:
    game = pyragym.make_game(preset)
    network, path = shipped_network(game, preset), network_file(game, preset)
    highest = highest_inputs(game, network)
    order = np.argsort(-highest)
    kept, nearest = np.sort(order[:KEPT_UNITS]), highest[order[KEPT_UNITS:]].max(initial=-np.inf)
    if nearest > 0:
        sys.exit(f"more than {KEPT_UNITS} units of {preset} fire, so it is left as it is")
    (weight, bias), (next_weight, next_bias), *rest = network.layers
    layers = [(weight[:, kept], bias[kept]), (next_weight[kept], next_bias), *rest]
    description = path.with_suffix(".json").resolve()  # in an editable install it is a link
    training = json.loads(description.read_text("utf-8"))["training"]
    training["then"] = f"python benchmarks/prune_network.py {preset}"
    save_network(description, Network.of_layers(network.features, layers), game, training)
    print(f"No unit that was removed rose above {nearest:.2f}.")


if __name__ == "__main__":
    prune(sys.argv[1])
