"""A table of several players in parts, for a screen to arrange as it has room."""

import re
from dataclasses import dataclass

from pyragym.envs.core.scene import Scene


def isolated(name: str) -> str:
    """For a sentence, in which two names that run from right to left would swap places."""
    return name if name.isascii() else "\u2068" + re.sub("[\u2066-\u2069]", "", name) + "\u2069"


@dataclass(frozen=True)
class Player:
    name: str
    hand: Scene
    tally: dict[str, int]  # each count by its heading


@dataclass(frozen=True)
class Showdown:
    """How a call came out."""

    is_proved: bool
    card: Scene
    text: str  # who showed what
    penalty: str


@dataclass(frozen=True)
class Event:
    text: str
    mark: str = ""  # what the final reveal adds, such as "a bluff that worked"
    showdown: Showdown | None = None


@dataclass(frozen=True)
class Flip:
    title: str
    events: list[Event]
    remark: str = ""  # in place of the events, if it was settled with none


@dataclass(frozen=True)
class Choice:
    action: int
    name: str
    seat: int | None = None  # the player that it names
    slot: int | None = None  # the chooser's own card that it shows


@dataclass(frozen=True)
class Question:
    seat: int
    text: str
    choices: list[Choice]
    count: int = 1  # how many actions the answer has, as when sips are split


@dataclass(frozen=True)
class Floor:
    """A question for the whole table. Those who do not take it up pass, in their turn."""

    text: str
    pass_action: int
    questions: list[Question]  # for each seat whose turn is still to come, if it speaks up


@dataclass(frozen=True)
class Title:
    name: str
    meaning: str
    seats: list[int]


@dataclass(frozen=True, kw_only=True)
class Tabletop:
    """It waits for a card to be turned or for an answer, or else it has the titles."""

    pyramid: Scene
    turned: int  # how many of its cards lie face up
    players: list[Player]
    flips: list[Flip]  # only the latest, as the rest is for people to remember; at the end, all
    has_secret_hands: bool
    next_flip: int | None
    mover: int | None
    question: Question | None  # only in the mover's own view, as is the floor
    floor: Floor | None
    titles: list[Title] | None
