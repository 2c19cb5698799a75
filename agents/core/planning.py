"""What a solitaire can tell the solvers and the search, so that they do less work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple

from pyragym.agents.core.limits import Limits
from pyragym.agents.core.shorthand import Shorthand
from pyragym.envs.compiled.bits import lowest_bit
from pyragym.envs.compiled.jit import Array, States, inline
from pyragym.envs.core.state import OwnState, State
from pyragym.envs.games import Game


@inline
def _has_not_begun_lost(_state: State, _rank_places: Array) -> bool:
    return False


@inline
def _has_not_lost(_before: State, _after: State, _rank_places: Array) -> bool:
    return False


@inline
def _any_move(_state: State, _action: int) -> bool:
    return True


@inline
def _every_action(state: State, _anchor: State, _shortest: bool) -> int:
    return int(state.legal)


@inline
def _lowest_action(_state: State, actions: int) -> int:
    return lowest_bit(actions)


@inline
def _no_moves(_state: State, _rank_places: Array) -> int:
    return 0


@inline
def never_hopeless(_view: State) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Pruning(Generic[OwnState]):
    """What the solver may skip: by default, only a state that it has met before. All are kernels.

    `rank_places` holds the places in the deck of each rank, as bit masks. An *anchor* is a position
    earlier in the line, such as the one after the last removal. `shortest` says whether the solver
    seeks a shortest win.
    """

    # (state, rank_places): prepare the first position, and say whether it is lost already.
    begin: Callable[[OwnState, Array], bool] = _has_not_begun_lost
    # (before, after, rank_places): whether this move has lost the game.
    is_lost: Callable[[OwnState, OwnState, Array], bool] = _has_not_lost
    # (state, action): whether the position after this move is the new anchor.
    is_anchor: Callable[[OwnState, int], bool] = _any_move
    # (state, anchor, shortest): the actions to try, as a bit mask.
    worth_trying: Callable[[OwnState, OwnState, bool], int] = _every_action
    # (state, actions): which of these actions to try first.
    first_of: Callable[[OwnState, int], int] = _lowest_action
    # (state, rank_places): a lower bound on the moves still to make.
    moves_needed: Callable[[OwnState, Array], int] = _no_moves
    # (state, anchor, rank_places, shortest): a key, or 0 to store nothing, and a cost. Of two
    # positions with one key, the cheaper will do.
    signature: Callable[[OwnState, OwnState, Array, bool], tuple[int, int]] | None = None


class Sight(NamedTuple, Generic[OwnState]):
    """What advice needs, to follow what a player knows through a game. Both are kernels."""

    # (before, after): the places whose cards a move lets the player see, perhaps not for the first
    # time.
    shown_by: Callable[[OwnState, OwnState], int]
    # (state): a number that tells apart any two positions of one deal that can go on differently.
    position_key: Callable[[OwnState], int]


class Optimum(NamedTuple):
    """What the best fair play can do from some views."""

    chances: Array | None  # [view, action]: of winning after each; None if a limit came first
    nodes: int


class OpenSolver(NamedTuple):
    """For a solitaire in which, sooner or later, only the order of the stock is unknown."""

    is_open: Callable[[States], Array]  # for each view, whether it has come to that
    sizes: Callable[[States], Array]  # for each, about how many positions a solve goes through
    # From an open view, followed by any that play can come to from it.
    solve: Callable[[Game, States, Limits], Optimum]


@dataclass(frozen=True, kw_only=True)
class Planning(Generic[OwnState]):
    pruning: Pruning = Pruning()
    # For the solver to play in place of the game. Its aims must lose no win.
    shorthand: Shorthand | None = None
    # A kernel: whether counting shows that a view is lost.
    is_hopeless: Callable[[OwnState], bool] = never_hopeless
    search_nodes: int = 100  # by default, the moves that `search` judges for each choice
    value_error: float = 0.08  # a guide's, between two moves; in standard deviations of a game
    # Which views have no unseen card in play, in a game that can leave some cards out.
    hides_nothing: Callable[[States], Array | bool] = lambda _views: False
    # Whether play goes on once every card has been seen, so that the solver can take over.
    comes_to_show_all: Callable[[Game], bool] = lambda _game: False
    # The action by which a player can look through the whole stock at no cost, if any.
    free_look: Callable[[Game], int | None] = lambda _game: None
    sight: Sight | None = None  # for a game whose positions can be typed
    open_solver: OpenSolver | None = None
    endgame_a_node: int = 0  # `search` solves a view whose size is at most this times its nodes
