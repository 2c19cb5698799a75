"""How a game of several players talks to the people who play it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.scene import Scene
from pyragym.envs.core.state import OwnState
from pyragym.envs.core.tabletop import Tabletop
from pyragym.envs.core.wording import Names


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
