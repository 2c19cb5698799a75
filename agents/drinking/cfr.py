"""`cfr`: an equilibrium of each game that is small enough, shipped as a table.

`python -m pyragym.agents.drinking.cfr PRESET FILE` solves a game again and writes its table.
"""

import functools
import sys
from pathlib import Path

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory
from pyragym.agents.core.tree import PublicTree, actions_of
from pyragym.agents.drinking.exact_values import exact_values
from pyragym.agents.drinking.tree import public_tree
from pyragym.envs.compiled.jit import Array, States, entry, inline
from pyragym.envs.compiled.stack import scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.drinking.payoffs import flip_count
from pyragym.envs.drinking.state import OUTCOMES
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

ITERATIONS = 300
_RANK_TABLE, _OUTCOMES = KING + 1, len(OUTCOMES)


class CfrAgent(Agent):
    """No infoset has more than two actions, so the table holds the chance of the later one."""

    thread_safe = True

    def __init__(self, game: Game) -> None:
        super().__init__("cfr", game)
        self.source_file = Path(__file__).with_name(f"{game.preset}.npz")
        self._keys, self._chances = _shipped_table(self.source_file)

    def check_fit(self, game: Game) -> None:
        if game.preset != self.game.preset:
            raise UserError(f"{self.name} plays only {self.game.preset}, not {game}")

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        chances = self._chances[np.searchsorted(self._keys, _keys_of(views))].astype(float)
        rows, actions = np.arange(len(views)), actions_of(views)
        probabilities = np.zeros((len(views), self.game.action_count))
        probabilities[rows, actions[:, 0]] = 1 - chances
        probabilities[rows, actions[:, 1]] += chances
        return Decision(probabilities)

    def action_values(self, views: States) -> Array:
        """The exact payoff from here on, against itself."""
        return np.array([exact_values(self, views[row : row + 1]) for row in range(len(views))])


@functools.cache
def _shipped_table(file: Path) -> tuple[Array, Array]:
    with np.load(file) as table:
        return table["gaps"].cumsum(), table["chances"]


def _keys_of(views: States) -> Array:
    keys = np.empty(len(views), np.int64)
    _write_keys(views, keys)
    return keys


@entry
def _write_keys(views: States, keys: Array) -> None:
    """A number for all that the acting seat knows, which is the same if ranks change names."""
    for row in range(len(views)):
        view, names, key = views[row], scratch(_RANK_TABLE, np.int64), 0
        for flip in range(flip_count(view)):
            key = key * (view.ranks + 1) + _name_of(view.pyramid[flip], names)
            for seat in range(view.players):
                key = key * _OUTCOMES + view.outcomes[flip, seat, 0]
                key = key * view.hand + view.slots[flip, seat, 0]
                key = key * (view.ranks + 1) + _name_of(view.shown[flip, seat, 0], names)
        for slot in range(view.hand):
            key = key * (view.ranks + 1) + _name_of(view.pictures[view.seat, slot], names)
        keys[row] = key


@inline
def _name_of(card: int, names: Array) -> int:
    """Ranks are numbered from 1 as they first come up. An unseen card stays 0."""
    if card and not names[rank_of(card)]:
        names[rank_of(card)] = max(names) + 1
    return int(names[rank_of(card)])


def solve(tree: PublicTree, iterations: int) -> Array:
    """The average plan of discounted CFR (Brown and Sandholm, 2019), with alternating updates."""
    regrets, average = np.zeros((2, 2 * len(tree)))
    for iteration in range(1, iterations + 1):
        for seat in range(2):
            strategy = tree.strategy_from(regrets)
            plan = tree.plan(strategy)
            values = tree.values(tree.payoffs_against(plan), strategy)[:-2].reshape(-1, 2)
            values -= np.einsum("ic,ic->i", strategy, values)[:, None]
            regrets += (values * (tree.seats == seat)[:, None]).ravel()
        regrets *= np.where(regrets > 0, 1 / (1 + iteration**-1.5), 0.5)
        average += iteration**2 * plan[:-2]
    return average


def solve_to_table(preset: str, iterations: int = ITERATIONS) -> dict[str, Array]:
    """Infosets that share a key pool their plans, which can only lower NashConv."""
    tree = public_tree(preset)
    plan = solve(tree, iterations).reshape(-1, 2)
    keys = np.concatenate([_keys_of(infosets.views) for infosets in tree.walk()])
    keys, entries = np.unique(keys, return_inverse=True)
    later, both = np.bincount(entries, plan[:, 1]), np.bincount(entries, plan.sum(axis=1))
    chances = (later / np.maximum(both, 1e-300)).round(3)
    # Rounded chances and the gaps between the keys compress well.
    return {"gaps": np.diff(keys, prepend=0), "chances": chances.astype(np.float16)}


if __name__ == "__main__":
    np.savez_compressed(sys.argv[2], **solve_to_table(sys.argv[1]))  # type: ignore[arg-type]
