"""A game in words alone, for a reader who has seen neither its cards nor its manual."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from pyragym.envs.core.state import OwnState

Names = Sequence[str]  # one a seat

# Unlike a number or a letter, none of these can be taken for a rank.
SEAT_NAMES = ("Red", "Blue", "Green", "Yellow", "Orange", "White", "Teal", "Violet")

RANK_VALUES = "An ace counts 1, a jack 11, a queen 12 and a king 13. Suits never matter."
DECK = f"The deck has 52 cards, four of each rank. {RANK_VALUES}"
CARD_NAMES = "A card is written as its rank (A, 2 to 9, T, J, Q or K) and suit, such as 7h or Td."
_NO_RULES = "This is a card game whose rules you are not told. Try to get the highest score."


def when(applies: object, point: str) -> list[str]:
    """A point of the rules that holds only under some options."""
    return [point] if applies else []


class Labels(NamedTuple):
    """What the browser calls a game and its options, so that a player never reads an id."""

    title: str = ""
    # A title, and what sets the preset apart. The page opens on the first: let it be an easy one.
    presets: Mapping[str, tuple[str, str]] = {}
    options: Mapping[str, str] = {}  # those that a form offers
    switched_off: Mapping[str, str] = {}  # what it means that a flag is off
    values: Mapping[str, str] = {}  # of options, where the value's own word says too little
    first_move: str = ""  # enough for a newcomer to begin


@dataclass(frozen=True, kw_only=True)
class Wording(Generic[OwnState]):
    """Each function takes a view, which holds its options too."""

    # The rules in force, a point each.
    rules: Callable[[OwnState, Names], list[str]] = lambda _view, _names: [_NO_RULES]
    position: Callable[[OwnState], str] | None = (
        None  # all that the seat has seen, if `describe` is less
    )
    in_sight: Callable[[OwnState], str] | None = None  # only what the seat sees at this moment
    legend: str = CARD_NAMES  # how to read a position
    move: Callable[[OwnState, int], str] | None = None  # if `action_name` would be unclear
