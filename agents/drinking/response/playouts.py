"""Playing worlds out after each first move, with one policy for me and one for the others.

The random bits of a move go by its place in the game, and not by how many moves came before it. So
a world's playouts part only where they must, and the gap between two has far less noise.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyragym.agents.seating import Seating
from pyragym.envs.compiled.jit import take_states
from pyragym.envs.drinking import payoffs, play_move
from pyragym.envs.drinking.state import CLAIMS, FLIPS, OVER, SEATS, DrinkingState
from pyragym.kit import Agent, Array, Key, States, copy_of, entry, inline, random_bits

Choose = Callable[[DrinkingState, Key, Any], int]
_NEVER = FLIPS * SEATS  # a turn after the last


def play_out(
    own: Agent,
    others: Sequence[Agent],
    worlds: States,
    styles: Array,
    actions: Array,
    whole_game: bool,
) -> Array:
    """My payoff, as [world, first action]. `styles` picks each seat's agent from `others`."""
    last_turn = _NEVER if whole_game else int(_turn_of(worlds[0]))
    mine, theirs = own.chooser(), [each for agent in others if (each := agent.chooser())]
    if mine is None or len(theirs) < len(others) or len({each.choose for each in theirs}) > 1:
        return _play_in_python(own, others, worlds, styles, actions, last_turn)
    results, data = np.empty((len(worlds), len(actions))), tuple(each.data for each in theirs)
    play = _player(mine.choose, theirs[0].choose)
    play(worlds, styles, actions, last_turn, mine.data, data, results)
    return results


@inline
def _turn_of(state: Any) -> Any:
    """Counted over the whole game, for one state or an array of them."""
    return state["flip"] * np.int32(SEATS) + state["turn"]


@inline
def _place_in_game(state: Any) -> Any:
    return (_turn_of(state) * CLAIMS + state["claim"]) * OVER + state["phase"]


@functools.cache
def _player(choose_mine: Choose, choose_theirs: Choose) -> Callable[..., None]:
    @entry
    def play(
        worlds: States,
        styles: Array,
        actions: Array,
        last_turn: int,
        mine: Any,
        theirs: Any,
        results: Array,
    ) -> None:
        """The built-in players read no hidden card, so they are spared the making of a view."""
        for row in range(len(worlds)):
            me = worlds[row].seat
            for column in range(len(actions)):
                state = copy_of(worlds[row])
                play_move(state, actions[column])
                while state.legal and _turn_of(state) <= last_turn:
                    state.viewer, state.moves = state.seat, _place_in_game(state)
                    key = random_bits(state.luck, -1 - state.seat)
                    if state.seat == me:
                        action = choose_mine(state, key, mine)
                    else:
                        action = choose_theirs(state, key, theirs[styles[row, state.seat]])
                    play_move(state, action)
                results[row, column] = payoffs.payoff(state, me)

    return play


def _play_in_python(
    own: Agent,
    others: Sequence[Agent],
    worlds: States,
    styles: Array,
    actions: Array,
    last_turn: int,
) -> Array:
    game, me, origins = own.game, worlds["seat"][0], np.arange(len(worlds)).repeat(len(actions))
    states = game.after(take_states(worlds, origins), np.tile(actions, len(worlds)))
    occupants = styles[origins]
    occupants[:, me] = len(others)
    keys = random_bits(states["luck"][:, None], -1 - np.arange(game.players))

    def stops(rows: Array) -> Array:
        states["moves"] = _place_in_game(states)
        is_past: Array = _turn_of(states)[rows] > last_turn
        return is_past

    results = Seating(game, [*others, own], occupants, keys).play_out(states, stops)
    return results[:, me].reshape(len(worlds), -1)
