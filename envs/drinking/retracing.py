"""Going through a game again from its log, to see each state that it passed through."""

import numpy as np

from pyragym.envs.drinking import begin_game, events, memory, payoffs, play_move
from pyragym.envs.drinking.state import (
    CALL,
    CONTINUE,
    DRINK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    PASS,
    SEATS,
    SHOWING,
    DrinkingState,
)
from pyragym.kit import RANKS, Array, States, copy_of, entry, inline, kernel, overwrite, scratch

_NO_MOVE = -1


def retrace(world: States, first_move: int = 0) -> tuple[States, Array]:
    """Of one whole state: the state before each of its moves from `first_move` on, and the action.

    Slips of memory are not logged, so the real order of a hand is right only in a slot being shown.
    """
    count = int(world["moves"][0]) - first_move
    states, actions = np.empty(count, world.dtype), np.empty(count, np.int64)
    _retrace(world, first_move, states, actions)
    return states, actions


@entry
def _retrace(worlds: States, first_move: int, states: States, actions: Array) -> None:
    world, state = worlds[0], copy_of(worlds[0])
    _stack_deck(world, state.cards)
    begin_game(state, world.luck)
    for token in world.events[: world.event_count]:
        action = _action_of(state, int(token))
        if action == _NO_MOVE:
            continue
        if state.phase == SHOWING:
            shown = world.shown[state.flip, state.seat, state.claim]
            memory.move_to_slot(state.hands[state.seat], shown, action - FIRST_SHOW)
        if state.moves >= first_move:
            overwrite(states[state.moves - first_move], state)
            actions[state.moves - first_move] = action
        play_move(state, action)


@kernel
def _stack_deck(world: DrinkingState, cards: Array) -> None:
    """In the order in which the cards were dealt and drawn."""
    place, drawn = 0, scratch(SEATS, np.int64)
    for seat in range(world.players):
        for slot in range(world.hand):
            cards[place], place = world.received[seat, slot], place + 1
    for flip in range(payoffs.flip_count(world)):
        cards[place], place = world.pyramid[flip], place + 1
    for token in world.events[: world.event_count]:
        if events.DRAW <= token < events.MATCHES:
            seat = token - events.DRAW
            cards[place], place = world.received[seat, world.hand + drawn[seat]], place + 1
            drawn[seat] += 1


@inline
def _action_of(state: DrinkingState, token: int) -> int:
    if events.PASS <= token < events.CLAIM:
        return PASS
    if events.CLAIM <= token < events.DRINK:
        return FIRST_CLAIM + _steps_to(state, (token - events.CLAIM) % SEATS) - 1
    if token in (events.DRINK, events.CALL):
        return DRINK if token == events.DRINK else CALL
    if events.SHOW <= token < events.DRAW:
        return FIRST_SHOW + (token - events.SHOW) // RANKS
    if events.GIVE <= token < events.CONTINUE:
        return FIRST_GIVE + _steps_to(state, (token - events.GIVE) % SEATS) - 1
    return CONTINUE if token == events.CONTINUE else _NO_MOVE


@inline
def _steps_to(state: DrinkingState, seat: int) -> int:
    return int((seat - state.seat) % state.players)
