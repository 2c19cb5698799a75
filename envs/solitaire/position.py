"""A solitaire as far as one player knows it, which may be less than all that they have seen."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from pyragym.envs.compiled.intrinsics import bit_indices, count_bits, has_bit
from pyragym.envs.compiled.jit import State, States
from pyragym.envs.core import drivers
from pyragym.envs.core.card_words import TypedCard, list_faults, surplus, typed, with_suits
from pyragym.envs.core.cards import DECK_SIZE, KING, UNSEEN, rank_of
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.pyramid import rules as pyramid
from pyragym.envs.solitaire.rules import ALL_SLOTS, SLOTS
from pyragym.envs.solitaire.text import draw_rows
from pyragym.envs.solitaire.typed_moves import TypedMoves


@dataclass(frozen=True)
class Position:
    """The fields mean what they do in the game's state. A card that has gone keeps some place."""

    game: Game
    cards: tuple[TypedCard | None, ...]  # by place in the deck; None if it is not known
    remaining: int
    cursor: int
    top: int = 0  # TriPeaks: the place of the waste top
    redeals_left: int = 0
    idle_passes: int = 0

    @classmethod
    def of_view(cls, game: Game, view: State) -> "Position":
        cards = tuple(None if card == UNSEEN else typed(card) for card in view.cards)
        position = cls(game, cards, 0, 0)._as_in(view)
        if position.is_pyramid:
            return position
        return dataclasses.replace(
            position, top=cards.index(typed(view.waste[view.waste_size - 1]))
        )

    @property
    def is_pyramid(self) -> bool:
        return self.game.family.name == "pyramid"

    @property
    def stock(self) -> list[int]:
        """Its places, top first."""
        places = range(self.cursor, DECK_SIZE)
        return [place for place in places if not self.is_pyramid or has_bit(self.remaining, place)]

    @property
    def waste(self) -> list[int]:
        """The places of those that can still matter, top first."""
        if not self.is_pyramid:
            return [self.top]
        return [p for p in bit_indices(self.remaining) if SLOTS <= p < self.cursor][::-1]

    @property
    def layout(self) -> list[int]:
        return bit_indices(self.remaining & ALL_SLOTS)

    @property
    def in_sight(self) -> list[int]:
        covers = self.game.family.rules.COVERS
        face_up = [s for s in self.layout if self.is_pyramid or not covers[s] & self.remaining]
        return face_up + self.waste[:1] + self.stock[: self.game.options.get("open_stock", 0)]

    @property
    def foreseen(self) -> list[int]:
        """TriPeaks: the places of cards that are named though still face down, as after an undo."""
        if self.is_pyramid:  # there the rules themselves keep track of a stock that has been seen
            return []
        face_down = sorted({*self.layout, *self.stock} - set(self.in_sight))
        return [place for place in face_down if self.cards[place]]

    def view(self) -> States:
        """An array of one view. A card counts as unseen if it is not known, or only foreseen."""
        views = self.game.blank_states(1)
        view, codes = views[0], with_suits(self.cards)
        view.cards, view.remaining, view.cursor = codes, self.remaining, self.cursor
        seen = rank_of(np.delete(codes, self.foreseen))
        view.unseen = np.maximum(4 - np.bincount(seen, minlength=KING + 1), 0)
        if self.is_pyramid:
            view.seen = next((p for p in self.stock if self.cards[p] is None), DECK_SIZE)
            view.redeals_left, view.idle_passes = self.redeals_left, self.idle_passes
            view.cards_left = count_bits(self.remaining & pyramid.places_to_clear(view))
        else:
            view.cards_left = len(self.layout)
            view.waste_size = self.cursor - len(self.layout)
            view.waste[view.waste_size - 1] = codes[self.top]
            for slot in set(self.in_sight) & set(self.layout):
                view.face_up |= 1 << slot
                view.face_up_by_rank[rank_of(codes[slot])] |= 1 << slot
        drivers.legality_finder(self.game.family)(views)
        return views

    def moves(self) -> TypedMoves:
        return TypedMoves(self.game, self.view()[0], self.cards)

    def after(self, action: int) -> "Position":
        """Cards that come into sight are still to be named, by `with_card`."""
        views = self.view()
        drivers.single_stepper(self.game.family).call(views, int(action), True)
        top = self.cursor if action == self.game.family.rules.DRAW else action
        return dataclasses.replace(self._as_in(views[0]), top=top)

    def with_card(self, place: int, card: TypedCard) -> "Position":
        cards = (*self.cards[:place], card, *self.cards[place + 1 :])
        if faults := surplus(list(filter(None, cards))):
            raise UserError(f"that cannot be: {list_faults(faults)}")
        return dataclasses.replace(self, cards=cards)

    def __str__(self) -> str:
        """In the form that `read_position` takes."""
        rules, names = self.game.family.rules, [str(card or "??") for card in self.cards]
        lines = draw_rows(rules.LAYOUT, rules.ROW_SIZES, self.view()[0], names)
        known_stock = " ".join(names[place] for place in self.stock).rstrip("? ")
        lines.append(f"waste: {' '.join(names[place] for place in self.waste) or '--'}")
        lines.append(f"stock: {known_stock} ({len(self.stock)})".replace("  ", " "))
        present = {*self.layout, *self.waste, *self.stock}
        if gone := [
            str(card) for place, card in enumerate(self.cards) if card and place not in present
        ]:
            lines.append(f"gone: {' '.join(gone)}")
        if self.redeals_left == pyramid.UNLIMITED:
            lines.append(f"idle passes: {self.idle_passes}")
        elif self.game.options.get("redeals"):
            lines.append(f"redeals: {self.redeals_left}")
        return "\n".join(lines)

    def _as_in(self, state: State) -> "Position":
        fields = ("remaining", "cursor", *(("redeals_left", "idle_passes") * self.is_pyramid))
        return dataclasses.replace(self, **{name: int(state[name]) for name in fields})  # type: ignore[arg-type]
