"""A solitaire as far as one player knows it, which may be less than all that they have seen."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self

import numpy as np

from pyragym.envs.compiled.bits import bit_indices, has_bit
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core import loops
from pyragym.envs.core.card_words import TypedCard, Word, list_faults, surplus, typed, with_suits
from pyragym.envs.core.cards import DECK_SIZE, KING, UNSEEN, rank_of
from pyragym.envs.core.family import Family
from pyragym.envs.core.options import Options
from pyragym.envs.core.state import State
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.errors import UserError
from pyragym.envs.solitaire.appearance import draw_rows
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.state import LayoutState, OwnLayoutState

Cards = tuple[TypedCard | None, ...]  # None for one that is not known


class Notation(NamedTuple):
    """How people type the decks and positions of a solitaire with a layout and a stock."""

    layout: Layout
    stock_size: int  # of a fresh deal
    position: type["Position"]
    first_draw: int  # the actions below this remove cards, and the rest turn the stock
    dealt: int = DECK_SIZE  # the cards that are in the game: the first of the deck
    first_waste: int | None = None  # a card that is taken out of the deck to start the waste

    @property
    def waste_size(self) -> int:
        """Of a fresh deal."""
        return self.dealt - self.layout.size - self.stock_size


class SolitaireGame(Protocol):
    """The part of `Game` that this layer, which lies beneath it, may use."""

    @property
    def options(self) -> Options: ...

    @property
    def family(self) -> Family: ...

    @property
    def notation(self) -> Notation: ...

    def blank_states(self, count: int) -> States: ...

    def resample(self, views: States, keys: Array) -> States: ...

    def moves(self, view: State, cards: Cards | None = None) -> TypedMoves: ...


class Pools(NamedTuple):
    """The unnamed cards that are in play were dealt at random from one of these sets of cards."""

    counts: Array  # [pool, rank]
    weights: Array  # in proportion to each one's chance


class TypedPosition(NamedTuple):
    """A position as it was read, before a game has checked it against its own rules."""

    layout: Sequence[TypedCard | None]
    slots: int  # those that still hold a card
    waste: Sequence[TypedCard | None]  # top first
    stock: Sequence[TypedCard | None]  # top first
    gone: Sequence[TypedCard]
    words: Mapping[str, Sequence[Word]]  # all of them, by label

    def number(self, label: str, what: str, most: int) -> int | None:
        """The one number under a label, if there is any."""
        words = self.words.get(label, [])
        if len(words) > 1:
            extra = words[1]
            raise extra.refusal(f"give one number for the {label}, not also {extra.text[:20]!r}")
        return words[0].number(what, most) if words else None

    def in_deck_order(self, waste_in_play: int, dealt: int = DECK_SIZE) -> Cards:
        """The stock ends the `dealt` cards, after the waste's top ones. Others fill the gaps."""
        size, first_waste = len(self.layout), dealt - len(self.stock) - waste_in_play
        if first_waste < size:
            raise UserError(
                f"the stock and the waste hold {len(self.stock) + len(self.waste)} cards; "
                f"{dealt - size} are dealt"
            )
        cards = [*self.layout, *[None] * (first_waste - size)]
        cards += [*reversed(self.waste[:waste_in_play]), *self.stock, *[None] * (DECK_SIZE - dealt)]
        gone = [*self.gone, *filter(None, self.waste[waste_in_play:])]
        emptied = [place for place in range(first_waste) if not has_bit(self.slots, place)]
        if len(gone) > len(emptied):
            raise UserError(
                f"{len(gone)} cards are named as gone, but with this layout and stock only "
                f"{len(emptied)} can have gone"
            )
        for place, card in zip(emptied, gone, strict=False):
            cards[place] = card
        return tuple(cards)


@dataclass(frozen=True)
class Position(ABC, Generic[OwnLayoutState]):
    """The fields mean what they do in the game's state. A card that has gone keeps some place."""

    legal_actions: ClassVar[Callable[[Any], int]]  # the kernel that works out `state.legal`

    game: SolitaireGame
    cards: Cards  # by place in the deck
    remaining: int
    cursor: int

    @classmethod
    @abstractmethod
    def of_view(cls, game: SolitaireGame, view: OwnLayoutState) -> Self: ...

    @classmethod
    @abstractmethod
    def of_typed(cls, game: SolitaireGame, position: TypedPosition) -> Self:
        """Raises `UserError` for a position that cannot occur."""

    @property
    @abstractmethod
    def stock(self) -> list[int]:
        """Its places, top first."""

    @property
    @abstractmethod
    def waste(self) -> list[int]:
        """The places of those that can still matter, top first."""

    @abstractmethod
    def after(self, action: int) -> Self:
        """Cards that come into sight are still to be named, by `with_card`."""

    @abstractmethod
    def sample_worlds(self, count: int, seed: int) -> States:
        """Whole games that agree with all that is known."""

    @abstractmethod
    def _fill_in(self, view: OwnLayoutState) -> None:
        """The game's own fields, beside the cards and those that this class has."""

    @property
    def layout(self) -> list[int]:
        return bit_indices(self.remaining & self.game.notation.layout.all_slots)

    @property
    def in_sight(self) -> list[int]:
        is_face_up = self.game.notation.layout.is_face_up
        return [slot for slot in self.layout if is_face_up(slot, self.remaining)] + self.waste[:1]

    @property
    def unknown(self) -> list[int]:
        """The places of the cards that are in play, and not named."""
        in_play = (*self.layout, *self.waste, *self.stock)
        return [place for place in in_play if self.cards[place] is None]

    @property
    @abstractmethod
    def foreseen(self) -> list[int]:
        """The places of cards that are named, though the rules count them as unseen."""

    def count_forgotten(self) -> int:
        """The cards that the rules count as seen, and whose ranks matter, but are not named."""
        return 0

    def count_unnamed(self) -> Array:
        """By rank, in play or not."""
        named = np.bincount(rank_of(with_suits(self.cards)), minlength=KING + 1)
        return np.append(0, 4 - named[1:])

    def pools(self) -> Pools:
        return Pools(self.count_unnamed()[None], np.ones(1))

    @property
    def is_certain(self) -> bool:
        """Whether the rank of every card in play is named, or follows from the others."""
        return not self.unknown or np.count_nonzero(self.pools().counts.any(axis=0)) == 1

    def only_world(self) -> States:
        if not self.is_certain:
            raise UserError(
                f"the solver needs every card in play, and {len(self.unknown)} are not named; "
                "name them, or use advise"
            )
        return self.sample_worlds(1, 0)

    def view(self) -> States:
        """An array of one view. A card counts as unseen if it is not known, or only foreseen."""
        views = self.game.blank_states(1)
        view, codes = views[0], with_suits(self.cards)
        view.cards, view.remaining, view.cursor = codes, self.remaining, self.cursor
        seen = rank_of(np.delete(codes, self.foreseen))
        view.unseen = np.maximum(4 - np.bincount(seen, minlength=KING + 1), 0)
        self._fill_in(view)
        loops.legality_finder(type(self).legal_actions)(views)
        return views

    def moves(self) -> TypedMoves:
        return self.game.moves(self.view()[0], self.cards)

    def with_card(self, place: int, card: TypedCard) -> Self:
        cards = (*self.cards[:place], card, *self.cards[place + 1 :])
        if faults := surplus(list(filter(None, cards))):
            raise UserError(f"that cannot be: {list_faults(faults)}")
        return dataclasses.replace(self, cards=cards)

    def __str__(self) -> str:
        """In the form that `read_position` takes."""
        names = [str(card or "??") for card in self.cards]
        lines = draw_rows(self.game.notation.layout, self.view()[0], names)
        known_stock = " ".join(names[place] for place in self.stock).rstrip("? ")
        lines.append(f"waste: {' '.join(names[place] for place in self.waste) or '--'}")
        lines.append(f"stock: {known_stock} ({len(self.stock)})".replace("  ", " "))
        present = {*self.layout, *self.waste, *self.stock}
        gone = [str(card) for place, card in enumerate(self.cards) if card and place not in present]
        if gone:
            lines.append(f"gone: {' '.join(gone)}")
        return "\n".join(lines)

    def _view_after(self, action: int) -> OwnLayoutState:
        views = self.view()
        loops.single_stepper(self.game.family).call(views, int(action), True)
        after: OwnLayoutState = views[0]
        return after


def known_cards(view: LayoutState) -> Cards:
    return tuple(None if card == UNSEEN else typed(card) for card in view.cards)
