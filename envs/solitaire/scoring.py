"""What every solitaire's state holds, and how its moves are rewarded."""

from typing import Annotated, Any

import numpy as np
from typing_extensions import TypeVar

from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.core.cards import KING
from pyragym.envs.core.state import Bool, Int8, State, state_dtype

# The shaped reward spreads this much over the cards and keeps the rest for the win. So every win
# totals 1, and every loss less than this.
SHAPED_SHARE = 0.5


class SolitaireState(State):
    unseen: Annotated[Array, np.int8, (14,)]  # by rank; index 0 is scrap, for moves tried on a view
    cards_left: Int8  # how many must still go for a win
    shaped: Bool
    must_remove: Bool


class LayoutState(SolitaireState):
    """Of a solitaire with a layout and a stock. Each game gives these fields their own width."""

    remaining: int  # a bit for each place that still holds a card
    cursor: int  # the place of the stock's top card


# As `OwnState`, for a solitaire and for one with a layout.
OwnSolitaireState = TypeVar("OwnSolitaireState", bound=SolitaireState, default=Any)
OwnLayoutState = TypeVar("OwnLayoutState", bound=LayoutState, default=Any)


def solitaire_state(own: type[SolitaireState]) -> np.dtype[Any]:
    return state_dtype(1, own, SolitaireState)


@inline
def begin(state: SolitaireState, cards_to_clear: int) -> None:
    state.moves = 0
    state.forfeited = False
    state.rewards[0] = 0.0
    state.cards_left = cards_to_clear
    for rank in range(14):
        state.unseen[rank] = 4


@inline
def count_unseen(view: SolitaireState) -> int:
    """How many cards the player has yet to see."""
    total = 0
    for rank in range(1, KING + 1):
        total += view.unseen[rank]
    return total


@inline
def score_move(state: SolitaireState, cleared: int, cards_to_clear: int) -> None:
    state.moves += 1
    state.cards_left -= cleared
    reward = 1.0 if state.cards_left == 0 else 0.0
    if state.shaped:
        reward = SHAPED_SHARE * cleared / cards_to_clear + (1.0 - SHAPED_SHARE) * reward
    state.rewards[0] = reward


@inline
def payoff(state: SolitaireState, _seat: int) -> float:
    return 1.0 if state.cards_left == 0 else 0.0


@inline
def write_ending(state: SolitaireState, row: int, counts: Array, flags: Array) -> None:
    counts[0, row, 0], flags[0, row, 0] = state.cards_left, state.cards_left == 0


@kernel
def forfeit(state: SolitaireState) -> None:
    """No move pays less than nothing, so giving up never pays more than playing on."""
    state.rewards[0] = 0.0
    state.forfeited = True
    state.legal = 0
