"""Positions and moves as people type them."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyragym.envs.compiled.jit import take_states
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.core.card_words import TypedCard, typed
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.layout_moves import LayoutMoves
from pyragym.envs.solitaire.position import Position, SolitaireGame, TypedPosition, known_cards
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import UpDownState, layout_of
from pyragym.kit import States, UserError, bit_indices, rank_of


@dataclass(frozen=True)
class UpDownPosition(Position[UpDownState]):
    legal_actions = rules.legal_actions

    top: int  # the place of the waste top

    @classmethod
    def of_view(cls, game: SolitaireGame, view: UpDownState) -> Self:
        cards = known_cards(view)
        top = cards.index(typed(view.waste[view.waste_size - 1]))
        return cls(game, cards, int(view.remaining), int(view.cursor), top)

    @classmethod
    def of_typed(cls, game: SolitaireGame, position: TypedPosition) -> Self:
        if not position.waste:
            raise UserError("the top of the waste is face up, so name it first, as in 'waste: 7s'")
        position.number("redeals", f"the redeals left in {game}", 0)
        dealt = game.notation.dealt
        cards, cursor = position.in_deck_order(1, dealt), dealt - len(position.stock)
        return cls(game, cards, position.slots, cursor, cursor - 1)

    @property
    def stock(self) -> list[int]:
        return list(range(self.cursor, self.game.notation.dealt))

    @property
    def waste(self) -> list[int]:
        return [self.top]

    @property
    def foreseen(self) -> list[int]:
        """Face-down cards that the player has seen, as by drawing through the stock and undoing."""
        face_down = sorted({*self.layout, *self.stock} - set(self.in_sight))
        return [place for place in face_down if self.cards[place]]

    def after(self, action: int) -> Self:
        view = self._view_after(action)
        top = self.cursor if rules.is_draw(view, action) else action
        remaining, cursor = int(view.remaining), int(view.cursor)
        return dataclasses.replace(self, remaining=remaining, cursor=cursor, top=top)

    def sample_worlds(self, count: int, seed: int) -> States:
        """Cards that have gone unnamed go on counting as unseen."""
        views = take_states(self.view(), np.zeros(count, np.int64))
        return self.game.resample(views, keys_from_seed(seed, count))

    def _fill_in(self, view: UpDownState) -> None:
        view.cards_left = len(self.layout)
        view.waste_size = self.cursor - len(self.layout)
        view.waste[view.waste_size - 1] = view.cards[self.top]
        for slot in set(self.in_sight) & set(self.layout):
            view.face_up |= 1 << slot
            view.face_up_by_rank[rank_of(view.cards[slot])] |= 1 << slot


class UpDownMoves(LayoutMoves[UpDownState]):
    examples = "'7', '7h' or 'draw'"

    @functools.cached_property
    def _layout(self) -> Layout:
        return layout_of(self._view)

    def _why_not(self, cards: list[TypedCard]) -> str:
        if len(cards) > 1:
            return "play one card at a time"
        slots = [slot for slot in bit_indices(self._view.face_up) if self._is_at(cards[0], slot)]
        if not slots:
            return f"no {cards[0]} is face up"
        if not rules.free_among(self._view, sum(1 << slot for slot in slots), 0):
            return f"no {cards[0]} is free of other cards"
        if rules.is_dead(self._view, rules.top_rank(self._view)):
            return "under these rules nothing goes on a king"
        return f"{cards[0]} does not go on a {TypedCard(rules.top_rank(self._view))}"

    def _why_not_picked(self, places: Sequence[int]) -> str:
        if self.where_is(places[0]) == "waste":
            return "that is the waste; play a card that is one rank above or below it"
        return super()._why_not_picked(places)
