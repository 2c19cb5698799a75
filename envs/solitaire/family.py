"""What a solitaire adds to the contract of a game, and how its moves are rewarded."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from pyragym.envs.compiled.jit import Array, Key, inline, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, UNSEEN
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.family import Family
from pyragym.envs.core.options import Options
from pyragym.envs.core.scene import Scene
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.errors import UserError
from pyragym.envs.solitaire.position import Notation
from pyragym.envs.solitaire.state import OwnSolitaireState, SolitaireState

# The shaped reward spreads this much over the cards and keeps the rest for the win. So every win
# totals 1, and every loss less than this.
SHAPED_SHARE = 0.5


@inline
def _is_won(state: SolitaireState, _seat: int) -> float:
    return 1.0 if state.cards_left == 0 else 0.0


@kernel
def _give_up(state: SolitaireState) -> None:
    state.rewards[0], state.forfeited, state.legal = 0.0, True, 0


@inline
def write_ending(state: SolitaireState, row: int, counts: Array, flags: Array) -> None:
    counts[0, row, 0], flags[0, row, 0] = state.cards_left, state.cards_left == 0


class Piles(NamedTuple):
    """A deal that fills one pile after another, each from its bottom, and then the stock."""

    sizes: tuple[int, ...]
    pysol_order: tuple[int, ...]  # the place of each card, in the order in which PySolFC deals


@dataclass(frozen=True, eq=False, kw_only=True)
class Solitaire(Family[OwnSolitaireState]):
    """A game for one, won when `state.cards_left` reaches 0. The deck is its only chance."""

    suits_matter: bool = True  # if not, a search tries only one card of each rank
    # A kernel: the places whose cards the player has seen. It only saves asking `hide`.
    seen_places: Callable[[OwnSolitaireState], int] | None = None
    typed_moves: type[TypedMoves] = TypedMoves
    notation: Callable[[Options], Notation] | None = None  # for typed positions, and `advise`
    piles: Piles | None = None  # for typed decks, in a game that has no notation

    forfeit: Callable[[OwnSolitaireState], None] = _give_up
    payoff: Callable[[OwnSolitaireState, int], float] = _is_won
    endings: Endings = Endings(("cards_left",), ("is_success",), write_ending)  # noqa: RUF009

    def __post_init__(self) -> None:
        super().__post_init__()
        if not issubclass(self.state, SolitaireState):
            raise UserError(f"the state of {self.name} must be a subclass of SolitaireState")

    @functools.cached_property
    def begin(self) -> Callable[[OwnSolitaireState, Key], None]:
        start = self.start

        @inline
        def start_and_count(state: OwnSolitaireState, key: Key) -> None:
            start(state, key)
            state.to_clear = state.cards_left

        return self._with_a_clean_slate(start_and_count)

    @functools.cached_property
    def play(self) -> Callable[[OwnSolitaireState, int], None]:
        step = self.step

        @inline
        def step_and_pay(state: OwnSolitaireState, action: int) -> None:
            before = state.cards_left
            step(state, action)
            reward = _is_won(state, 0)
            if state.cards_left == 0:
                state.legal = 0
            if state.shaped:
                cleared = before - state.cards_left
                reward = SHAPED_SHARE * cleared / state.to_clear + (1.0 - SHAPED_SHARE) * reward
            state.rewards[0] = reward

        return self._counted(step_and_pay)

    @functools.cached_property
    def seen(self) -> Callable[[OwnSolitaireState], int]:
        """What shared code calls for `seen_places`."""
        hide = self.hide

        @kernel
        def left_by_hide(state: OwnSolitaireState) -> int:
            view, places = copy_of(state), 0
            for place in range(DECK_SIZE):
                view.cards[place] = (
                    FIRST_CARD + place
                )  # a view may lack a card that it has just shown
            hide(view, 0)
            for place in range(DECK_SIZE):
                places |= int(view.cards[place] != UNSEEN) << place
            return places

        return self.seen_places or left_by_hide

    def tell_result(self, name: str, seat: int, payoff: float) -> str:
        return f"{name}: {'won' if payoff else 'lost'}"

    def add_caption(self, scene: Scene, caption: str) -> None:
        scene.notes[-1] = f"{caption}; {scene.notes[-1]}"
