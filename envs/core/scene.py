"""What is on the table and where, measured in character cells."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pyragym.envs.core.cards import RANK_NAMES, UNSEEN, rank_of

CARD_WIDTH, CARD_HEIGHT = 6, 4
SUIT_SIGNS = "♣♦♥♠"
EMPTY = -1  # in place of a card: the outline of a pile that has none


class Sprite(NamedTuple):
    x: int
    y: int
    card: int  # UNSEEN for its back
    is_face_down: bool = False  # though its face is known to the viewer
    shows_lower_half: bool = False  # since other cards may lie on its upper one
    # In a solitaire, its place in the deck; at a table, its flip or slot. A screen follows a card
    # from scene to scene by this number, which tells nothing of the card's face.
    place: int | None = None


class Label(NamedTuple):
    x: int
    y: int
    text: str
    is_strong: bool = False


@dataclass
class Scene:
    width: int
    height: int
    note_lines: int  # how many a picture has room for, since every frame must be one size
    sprites: list[Sprite] = field(default_factory=list)  # bottom first
    labels: list[Label] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # lines under the table
    is_wide: bool = False  # so that as text it needs narrower cards, to fit a terminal
    usual_height: int | None = None  # a screen shows only so many rows, until cards need more


def face(card: int) -> tuple[str, str, bool]:
    """The rank and the suit as they are printed on a card, and whether it is red."""
    assert card > UNSEEN
    return RANK_NAMES[rank_of(card)].replace("T", "10"), SUIT_SIGNS[card % 4], card % 4 in (1, 2)


def printed_name(card: int) -> str:
    """Such as "10♦"."""
    rank, suit, _ = face(card)
    return rank + suit
