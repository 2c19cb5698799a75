"""A *valuer* is an agent that says what each move is worth, and how it knows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, certain
from pyragym.envs.compiled.jit import Array, Key, States
from pyragym.envs.errors import UserError

# Two values that differ by a smaller share are equal but for rounding.
_TIE = 1e-5


class Appraisal(NamedTuple):
    """What the moves of one view are worth."""

    samples: Array  # [world, action]. Exact values and an agent's own estimates have one row.
    by: str
    is_exact: bool = False

    @property
    def values(self) -> Array:
        means: Array = self.samples.mean(axis=0)
        return means


class Valuer(Agent):
    """It takes the move that is worth most, and among equals the move of `player`."""

    meaning = "the chance of winning"

    def __init__(self, player: Agent, name: str | None = None) -> None:
        super().__init__(name or player.name, player.game)
        self.player, self.thread_safe = player, player.thread_safe

    def appraise(self, views: States, keys: Array, wanted: Array) -> Sequence[Appraisal | None]:
        """None for a view that is out of reach. Only the actions that are `wanted` need a value.

        Unless a subclass knows better, the values are the player's own, as from a network.
        """
        return [Appraisal(row[None], self.name) for row in self.player.action_values(views)]

    def appraise_one(self, views: States, key: Key = 0) -> Appraisal:
        """Every legal move, in an array of one view."""
        return self._appraise_all(views, np.array([key], np.uint64).reshape(1))[0]

    def action_values(self, views: States) -> Array:
        found = self._appraise_all(views, np.zeros(len(views), np.uint64))
        return np.reshape([each.values for each in found], (len(views), self.game.action_count))

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        actions = self.player.act(views, keys)
        choosing = np.flatnonzero(np.bitwise_count(views["legal"]) > 1)
        values = self.action_values(views.take(choosing))
        actions[choosing] = best_actions(values, actions[choosing])
        return Decision(certain(actions, self.game))

    def _appraise_all(self, views: States, keys: Array) -> list[Appraisal]:
        found = [*filter(None, self.appraise(views, keys, self.game.masks(views)))]
        if len(found) < len(views):
            raise UserError(
                f"a position of {self.game} is undecided within the limits of solve --fair, and "
                f"{self.name} never guesses; use search"
            )
        return found


class FirstInReach(Valuer):
    """For each view, the first of some valuers that can value it."""

    def __init__(self, *valuers: Valuer) -> None:
        super().__init__(valuers[-1].player)
        self._valuers = valuers

    def appraise(self, views: States, keys: Array, wanted: Array) -> Sequence[Appraisal | None]:
        found: list[Appraisal | None] = [None] * len(views)
        for valuer in self._valuers:
            if rows := [row for row, each in enumerate(found) if each is None]:
                more = valuer.appraise(views.take(rows), keys[rows], wanted[rows])
                for row, each in zip(rows, more, strict=True):
                    found[row] = each
        return found


def best_actions(chances: Array, preferred: Array) -> Array:
    """For each row, the preferred action, unless another has a better chance."""
    is_as_good = chances[np.arange(len(chances)), preferred] >= (1 - _TIE) * chances.max(axis=1)
    return np.where(is_as_good, preferred, chances.argmax(axis=1))
