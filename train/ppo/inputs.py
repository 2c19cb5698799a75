"""What each kind of policy reads, in a form from which minibatches can be taken."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from pyragym.agents.core.agent import Memory
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import overwrite
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import State


class LegalMoves:
    """Those of many games, in order of game and then of action. `counts` has one number a game."""

    def __init__(self, features: Array, actions: Array, counts: Array) -> None:
        self.features, self.actions, self.counts = features, actions, counts
        # A grid with a column for each game: torch is slow along a last axis as short as the moves.
        games = np.arange(len(counts)).repeat(counts)
        rows = np.arange(len(games)) - (counts.cumsum() - counts)[games]
        self.cells = rows * len(counts) + games
        self.grid_of_actions = np.full((counts.max(), len(counts)), -1)
        self.grid_of_actions.ravel()[self.cells] = actions

    def __getitem__(self, games: Array) -> "LegalMoves":
        counts = self.counts[games]
        shifts = self.counts.cumsum()[games] - counts.cumsum()  # from their new places to the old
        moves = np.arange(counts.sum()) + shifts.repeat(counts)
        return LegalMoves(self.features.take(moves, axis=0), self.actions[moves], counts)


@dataclass(frozen=True)
class Sequences:
    """What a recurrent policy reads: some steps in a row, of many games."""

    observations: Array  # [step, game, number]
    starts: Array  # [step, game]: whether a new game begins there
    memory: Memory  # before the first step

    def __getitem__(self, rows: Array) -> "Sequences":
        """`rows` is [step, game], and holds each of its games' steps."""
        games = rows[0]
        return Sequences(self.observations[:, games], self.starts[:, games], self.memory[games])


# What a policy has read in the observations of many steps.
Inputs: TypeAlias = LegalMoves | Sequences | Array


def joined(parts: Sequence[Any]) -> Inputs:
    """One step after another."""
    if isinstance(parts[0], LegalMoves):
        columns = zip(*((part.features, part.actions, part.counts) for part in parts), strict=True)
        return LegalMoves(*map(np.concatenate, columns))
    if isinstance(parts[0], Sequences):
        observations, starts = zip(*((p.observations, p.starts) for p in parts), strict=True)
        return Sequences(np.concatenate(observations), np.concatenate(starts), parts[0].memory)
    return np.concatenate(parts)


@functools.cache
def view_encoding(family: Family) -> Encoding:
    """The bytes of a seat's view, from which `MoveScoringPolicy` works out its own features."""
    hide, state_dtype = family.hide, family.state_dtype

    @kernel
    def write_view(state: State, seat: int, out: Array) -> None:
        view = out.view(state_dtype)[0]
        overwrite(view, state)
        hide(view, seat)

    return Encoding((Field("bytes", state_dtype.itemsize, 255),), write_view, "view", np.uint8)
