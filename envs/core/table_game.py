"""What a game of several players adds to the contract of a game, with how it talks to people."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.family import Family
from pyragym.envs.core.scene import Scene
from pyragym.envs.core.state import MOST_SEATS, OwnState, State, TableState
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.core.wording import Names
from pyragym.envs.errors import UserError, whole_number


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


class Secret(NamedTuple):
    """Cards that one person is shown once, in private."""

    seat: int
    what: str  # such as "your hand"
    scene: Scene
    news: str = ""  # how it came about, which everyone may hear


@dataclass(frozen=True, kw_only=True)
class Prompts(Generic[OwnState]):
    # (view): the action of a turn that needs no decision, or None.
    automatic_action: Callable[[OwnState], int | None] = lambda _view: None
    # (view, names): the question for the person whose turn it is.
    question: Callable[[OwnState, Names], str]
    # (view, names, answer): the actions that a typed answer means.
    read_answer: Callable[[OwnState, Names, str], list[int]]
    # (view, names, probabilities): how often a player would make each move.
    tell_probabilities: Callable[[OwnState, Names, Array], str]
    # (state, seat): what a person is shown when they sit down.
    first_secret: Callable[[OwnState, int], Secret | None] = lambda *_: None
    # (state, action, the state after it): what its player is shown then.
    secret_after: Callable[[OwnState, int, OwnState], Secret | None] = lambda *_: None
    # (the public view now, names, an earlier state): what has happened since then.
    news: Callable[[OwnState, Names, OwnState], list[str]]
    # For a screen: the arguments of `Family.lay_out`, and how many cards people have turned so far.
    tabletop: Callable[[OwnState, OwnState | None, int, Names, int | None], Tabletop] | None = None


@inline
def _last_rewards(state: TableState, seat: int) -> float:
    return float(state.rewards[seat])


@kernel
def _lose_a_point(state: TableState) -> None:
    for seat in range(state.players):
        state.rewards[seat] = -1.0 if seat == state.seat else 0.0
    state.forfeited, state.legal = True, 0


@inline
def _write_nothing(_state: State, _row: int, _counts: Array, _flags: Array) -> None:
    pass


@dataclass(frozen=True, eq=False, kw_only=True)
class TableGame(Family[OwnState]):
    """A game of several players. Its `step` sets `state.seat`, and writes `state.rewards`.

    The defaults suit a game that pays only at its end, and never less than -1.
    """

    players: int = 2  # unless an option of that name says otherwise
    prompts: Prompts[OwnState] | None = None  # for `play`, which otherwise lists the legal moves

    forfeit: Callable[[Any], None] = _lose_a_point
    payoff: Callable[[Any, int], float] = _last_rewards
    endings: Endings = Endings((), (), _write_nothing)  # noqa: RUF009

    def __post_init__(self) -> None:
        super().__post_init__()
        if not issubclass(self.state, TableState):
            raise UserError(f"the state of {self.name} must be a subclass of TableState")
        sizes = [size for each in self.options if each.name == "players" for size in each.values]
        for size in (self.players, *sizes):
            whole_number(f"the players of {self.name}", size, 2, MOST_SEATS)

    def plain_prompts(self) -> Prompts[OwnState]:
        """On their turn a person is shown their own view, and asked for a move by its name."""

        def question(view: OwnState, names: Names) -> str:
            moves = TypedMoves(self, view).names.values()
            return f"{names[view.seat]}, your move ({', '.join(moves)}):"

        def tell_probabilities(view: OwnState, _names: Names, chances: Array) -> str:
            moves = TypedMoves(self, view).names.items()
            return ", ".join(f"{name} {chances[action]:.0%}" for action, name in moves)

        return Prompts(
            question=question,
            read_answer=lambda view, _names, answer: [TypedMoves(self, view).read(answer)],
            tell_probabilities=tell_probabilities,
            news=lambda view, _names, _since: self.describe(view).splitlines(),
        )
