"""What a solitaire adds to the contract of a game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyragym.envs.compiled.jit import Key, States, kernel
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.core.deals import deal_unseen
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.family import Counts, Family, Scorecard
from pyragym.envs.core.options import Options
from pyragym.envs.core.scene import Scene
from pyragym.envs.core.state import State
from pyragym.envs.solitaire import scoring
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.position import Position
from pyragym.envs.solitaire.scoring import OwnSolitaireState
from pyragym.envs.solitaire.typed_moves import TypedMoves


class Notation(NamedTuple):
    """How people type a solitaire. `play`, `solve` and `advise` need it."""

    layout: Layout
    stock_size: int  # of a fresh deal
    position: type[Position]
    moves: type[TypedMoves]
    dealt: int = DECK_SIZE  # the cards that are in the game: the first of the deck
    first_waste: int | None = None  # a card that is taken out of the deck to start the waste

    @property
    def waste_size(self) -> int:
        """Of a fresh deal."""
        return self.dealt - self.layout.size - self.stock_size


@kernel
def _deal_unseen_cards(view: State, key: Key) -> None:
    deal_unseen(view.cards, key)


def _tally(family: Family, states: States, _seat: int) -> Counts:
    return {key: int(values.sum()) for key, values in family.endings(states).items()}


def _summarise(family: Family, _options: Options, counts: Counts) -> dict[str, Any]:
    means = {key: counts[key] / counts["games"] for key in family.endings.counts}
    return {"wins": counts["is_success"], **means}


@dataclass(frozen=True, eq=False, kw_only=True)
class Solitaire(Family[OwnSolitaireState]):
    """A game for one, which is won or lost. Its state comes from `scoring.solitaire_state`."""

    first_draw: int  # the actions below this remove cards, and the rest turn the stock

    # Kernels. A set of places in the deck is a bit mask.
    legal_actions: Callable[[OwnSolitaireState], int]  # works out `state.legal`
    removed_by: Callable[[OwnSolitaireState, int], int]  # the places that a legal action empties
    seen_places: Callable[[OwnSolitaireState], int]  # the places whose cards the player has seen

    notation: Callable[[Options], Notation] | None = None

    resample: Callable[[OwnSolitaireState, Key], None] = _deal_unseen_cards
    payoff: Callable[[OwnSolitaireState, int], float] = scoring.payoff
    forfeit: Callable[[OwnSolitaireState], None] = scoring.forfeit
    endings: Endings = Endings(("cards_left",), ("is_success",), scoring.write_ending)  # noqa: RUF009
    scorecard: Scorecard = Scorecard(_tally, _summarise)  # noqa: RUF009

    def tell_result(self, name: str, seat: int, payoff: float) -> str:
        return f"{name}: {'won' if payoff else 'lost'}"

    def add_caption(self, scene: Scene, caption: str) -> None:
        scene.notes[-1] = f"{caption}; {scene.notes[-1]}"
