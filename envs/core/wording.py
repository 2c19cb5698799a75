"""A game in words alone, for a reader who has seen neither its cards nor its manual."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from pyragym.envs.core.prompts import Names
from pyragym.envs.core.state import OwnState

# Unlike a number or a letter, none of these can be taken for a rank.
SEAT_NAMES = ("Red", "Blue", "Green", "Yellow", "Orange", "White", "Teal", "Violet")

RANK_VALUES = "An ace counts 1, a jack 11, a queen 12 and a king 13. Suits never matter."
DECK = f"The deck has 52 cards, four of each rank. {RANK_VALUES}"
CARD_NAMES = "A card is written as its rank (A, 2 to 9, T, J, Q or K) and suit, such as 7h or Td."


def when(applies: object, point: str) -> list[str]:
    """A point of the rules that holds only under some options."""
    return [point] if applies else []


@dataclass(frozen=True, kw_only=True)
class Wording(Generic[OwnState]):
    """Each takes a view, which holds its options too."""

    rules: Callable[[OwnState, Names], list[str]]  # those in force, a point each
    position: Callable[[OwnState], str]  # with all that the seat has seen
    in_sight: Callable[[OwnState], str] | None = None  # with only what it sees at this moment
    legend: str = CARD_NAMES  # how to read those
    move: Callable[[OwnState, int], str]  # a name for a legal action that no other has
