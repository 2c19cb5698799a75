"""What Klondike tells the solver, which plays its shorthand."""

import numpy as np

from pyragym import kit
from pyragym.agents.klondike.outlook import LINE_SIZE, find_rounds, list_line
from pyragym.agents.klondike.shorthand import SHORTHAND, aims, dealt_heads, position_key
from pyragym.envs.klondike.card_sets import DECK
from pyragym.envs.klondike.rules import KlondikeState


@kit.kernel
def is_deadlocked(state: KlondikeState) -> bool:
    """With every card known: whether one can never come home."""
    line = kit.raw_scratch(LINE_SIZE, np.int8)
    return find_rounds(state, line, list_line(state, line), kit.scratch(0, np.int8)) != DECK


@kit.kernel
def begin(state: KlondikeState, _rank_places: kit.Array) -> bool:
    is_over, state.seen = state.legal == 0, kit.DECK_SIZE
    state.legal = aims(state)
    return is_over


@kit.inline
def worth_trying(state: KlondikeState, _anchor: KlondikeState, _shortest: bool) -> int:
    """A deadlock is slow to find, so this waits until the position has proved to be a new one."""
    return 0 if is_deadlocked(state) else int(state.legal)


@kit.inline
def first_of(state: KlondikeState, actions: int) -> int:
    """Try first what turns a card up, and last what brings a card back."""
    return kit.lowest_bit(actions & dealt_heads(state)[0] or actions & ~state.home or actions)


@kit.inline
def signature(
    state: KlondikeState, _anchor: KlondikeState, _rank_places: kit.Array, _shortest: bool
) -> tuple[int, int]:
    return position_key(state), int(state.idle)


@kit.inline
def is_stuck(view: KlondikeState) -> bool:
    return view.cards_left > 0 and aims(view) == 0


PLANNING = kit.Planning(
    shorthand=SHORTHAND,
    pruning=kit.Pruning(
        begin=begin, worth_trying=worth_trying, first_of=first_of, signature=signature
    ),
    is_hopeless=is_stuck,
)
