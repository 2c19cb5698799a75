"""`cfr`: an equilibrium of the small game, found by OpenSpiel's CFR+ and shipped as a table.

`python -m pyragym.agents.drinking.cfr FILE` solves the game again and writes that table.
"""

import sys
from importlib import resources

import numpy as np
import safetensors.numpy

from pyragym.agents.core.agent import Agent, Decision, Memory
from pyragym.agents.drinking import open_spiel
from pyragym.agents.drinking.tree import infoset_keys, small_game_tree
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

ITERATIONS = 600


class CfrAgent(Agent):
    """No infoset has more than two actions, so the table holds the chance of the later one."""

    thread_safe = True

    def __init__(self, game: Game) -> None:
        super().__init__("cfr", game)
        stored = resources.files(__package__).joinpath("cfr.safetensors").read_bytes()
        table = safetensors.numpy.load(stored)
        self._keys, self._chances = table["keys"], table["chances"]

    def check_fit(self, game: Game) -> None:
        if game.preset != self.game.preset:
            raise UserError(f"{self.name} plays only {self.game.preset}, not {game}")

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        rows, masks = np.arange(len(views)), self.game.masks(views)
        # A forced move is not in the table, and comes out certain whichever chance it gets.
        entries = np.searchsorted(self._keys, infoset_keys(views))
        chances = self._chances.take(entries, mode="clip").astype(float)
        probabilities = np.zeros(masks.shape)
        probabilities[rows, masks.argmax(axis=1)] = 1 - chances
        probabilities[rows, _last_legal(masks)] += chances
        return Decision(probabilities)


def _last_legal(masks: Array) -> Array:
    actions: Array = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
    return actions


def solve_to_table(iterations: int = ITERATIONS) -> dict[str, Array]:
    tree = small_game_tree()
    strategy = open_spiel.solve_by_cfr_plus(tree, iterations)
    masks, keys = tree.game.masks(tree.views), infoset_keys(tree.views)
    chances = strategy[np.arange(len(strategy)), _last_legal(masks)]
    order = keys.argsort()
    order = order[masks[order].sum(axis=1) > 1]
    return {"keys": keys[order], "chances": chances[order].astype(np.float16)}


if __name__ == "__main__":
    safetensors.numpy.save_file(solve_to_table(), sys.argv[1])
