"""The values of moves, from a critic that values only positions."""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.agents.core.chance import chance_in
from pyragym.envs.compiled.jit import Array, States, entry, take_states
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire

_BATCH = 4096  # positions for the critic, unless one move alone leads to more
_MOST_OUTCOMES = 200_000  # three cards with their suits, or four ranks


def one_move_ahead(game: Game, views: States, critic: Callable[[States], Array]) -> Array:
    """[view, action]: the mean chance of winning over all that a move can bring into sight."""
    count_all, list_all = _entries(
        game.require_solitaire("values are chances of winning a solitaire")
    )
    rows, actions = np.nonzero(game.masks(views))
    ways, values = np.empty(len(rows), np.int64), np.zeros((len(views), game.action_count))
    count_all(views, rows, actions, ways)
    if ways.max(initial=0) > _MOST_OUTCOMES:
        raise UserError(
            f"a move of {game} has over {_MOST_OUTCOMES:,} outcomes, which are too many for a "
            "critic to value; take an agent that gives the values of moves itself"
        )
    parts = np.flatnonzero(np.diff(ways.cumsum() // _BATCH)) + 1
    for moves in np.split(np.arange(len(rows)), parts):
        room = ways[moves].sum()
        after, chances, origins = np.empty(room, views.dtype), np.empty(room), np.empty(room, int)
        count = list_all(views, rows, actions, moves, after, chances, origins)
        after, chances, origins = after[:count], chances[:count], origins[:count]
        wins, playing = (after["cards_left"] == 0).astype(float), np.flatnonzero(after["legal"])
        if len(playing):
            wins[playing] = critic(take_states(after, playing))
        np.add.at(values, (rows[origins], actions[origins]), chances * wins)
    return np.minimum(values, 1)


@functools.cache
def _entries(family: Solitaire) -> tuple[Callable[..., None], Callable[..., int]]:
    _, _, revealed_by, count_outcomes, _, list_outcomes = chance_in(family)

    @entry
    def count_all(views: States, rows: Array, actions: Array, ways: Array) -> None:
        for move in range(len(rows)):
            ways[move] = count_outcomes(revealed_by(views[rows[move]], actions[move]))

    @entry
    def list_all(
        views: States,
        rows: Array,
        actions: Array,
        moves: Array,
        after: States,
        chances: Array,
        origins: Array,
    ) -> int:
        """Write the outcomes of some moves, each with its chance and its move. Returns how many."""
        count = 0
        for move in moves:
            view, first = views[rows[move]], count
            count += list_outcomes(view, actions[move], after[first:], chances[first:])
            for outcome in range(first, count):
                origins[outcome] = move
        return count

    return count_all, list_all
