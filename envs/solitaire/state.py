"""What the state of a solitaire holds."""

from typing import Annotated, Any

import numpy as np
from typing_extensions import TypeVar

from pyragym.envs.compiled.jit import Array, inline
from pyragym.envs.core.cards import KING
from pyragym.envs.core.options import Options
from pyragym.envs.core.state import Bool, Int8, Int64, State

UNLIMITED = 10  # as a number of redeals


class SolitaireState(State):
    """A game sets `cards_left` at its start, and changes it as cards go. At 0 the game is won."""

    cards_left: Int8
    to_clear: Int8  # `cards_left` at the start
    shaped: Bool


class LayoutState(SolitaireState):
    """Of a solitaire with a layout and a stock, in which suits never matter."""

    must_remove: Bool
    cursor: Int8  # the place of the stock's top card
    unseen: Annotated[Array, np.int8, (14,)]  # by rank; index 0 is scrap, for moves tried on a view
    remaining: Int64  # a bit for each place that still holds a card


# As `OwnState`, for a solitaire and for one with a layout.
OwnSolitaireState = TypeVar("OwnSolitaireState", bound=SolitaireState, default=Any)
OwnLayoutState = TypeVar("OwnLayoutState", bound=LayoutState, default=Any)


def configure_with_redeals(state: SolitaireState, options: Options) -> None:
    for name, value in options.items():
        state[name] = UNLIMITED if value == "unlimited" else value


@inline
def see_nothing(state: LayoutState) -> None:
    for rank in range(KING + 1):
        state.unseen[rank] = 4


@inline
def count_unseen(view: LayoutState) -> int:
    """How many cards the player has yet to see."""
    total = 0
    for rank in range(1, KING + 1):
        total += view.unseen[rank]
    return total
