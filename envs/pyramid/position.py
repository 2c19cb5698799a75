"""Pyramid as people type it: its positions and its moves."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyragym import kit
from pyragym.envs.compiled.jit import take_states
from pyragym.envs.core.card_words import TypedCard, typed
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import SLOTS, PyramidState
from pyragym.envs.solitaire.layout_moves import LayoutMoves
from pyragym.envs.solitaire.position import (
    Pools,
    Position,
    SolitaireGame,
    TypedPosition,
    known_cards,
)

_RANKS = np.arange(kit.KING + 1)
_CHOOSE = np.array([[math.comb(cards, taken) for taken in range(5)] for cards in range(5)])
_WHOLE_DECK = (1 << kit.DECK_SIZE) - 1


@dataclass(frozen=True)
class PyramidPosition(Position[PyramidState]):
    legal_actions = rules.legal_actions

    redeals_left: int
    idle_passes: int

    @classmethod
    def of_view(cls, game: SolitaireGame, view: PyramidState) -> Self:
        counters = view.remaining, view.cursor, view.redeals_left, view.idle_passes
        return cls(game, known_cards(view), *map(int, counters))

    @classmethod
    def of_typed(cls, game: SolitaireGame, position: TypedPosition) -> Self:
        stock = position.stock
        if stock and stock[0] is None and game.options["open_stock"]:
            raise position.words["stock"][0].refusal(
                f"the stock's top card lies face up, so name it, as in 'stock: 7s ({len(stock)})'; "
                "if yours lies face down, add --rule open_stock=false"
            )
        cards, cursor = position.in_deck_order(len(position.waste)), kit.DECK_SIZE - len(stock)
        first_waste = cursor - len(position.waste)
        remaining = position.slots | _WHOLE_DECK >> first_waste << first_waste
        idle = position.number("idle passes", "the idle passes", rules.IDLE_PASS_LIMIT)
        idle = int(remaining == _WHOLE_DECK) if idle is None else idle
        read = cls(game, cards, remaining, cursor, _redeals_left(game, position), idle)
        _ways_to_have_gone(read)  # refuses cards that cannot have left in pairs
        return read

    @property
    def stock(self) -> list[int]:
        return [place for place in kit.bit_indices(self.remaining) if place >= self.cursor]

    @property
    def waste(self) -> list[int]:
        return [place for place in kit.bit_indices(self.remaining) if SLOTS <= place < self.cursor][
            ::-1
        ]

    @property
    def in_sight(self) -> list[int]:
        return super().in_sight + (self.stock[:1] if self.game.options["open_stock"] else [])

    def after(self, action: int) -> Self:
        after = self.of_view(self.game, self._view_after(action))
        return dataclasses.replace(after, cards=self.cards)

    def with_card(self, place: int, card: TypedCard) -> Self:
        position = super().with_card(place, card)
        _ways_to_have_gone(position)  # refuses a card that must have gone already
        return position

    @property
    def foreseen(self) -> list[int]:
        """Stock cards that are named, though one above them is not."""
        return [place for place in self.stock if place > self._seen and self.cards[place]]

    @property
    def _seen(self) -> int:
        return next((place for place in self.stock if self.cards[place] is None), kit.DECK_SIZE)

    def pools(self) -> Pools:
        """The unnamed cards that have gone left as kings and pairs, which limits the rest."""
        ways, weights = _ways_to_have_gone(self)
        return Pools(self.count_unnamed() - ways, weights)

    def sample_worlds(self, count: int, seed: int) -> kit.States:
        views = take_states(self.view(), np.zeros(count, np.int64))
        rng, (pools, weights) = np.random.default_rng(seed), self.pools()
        unnamed, cards = self.count_unnamed(), views["cards"]
        unknown = np.flatnonzero(cards[0] == kit.UNSEEN)
        is_gone = (self.remaining >> unknown) & 1 == 0
        for row, in_play in enumerate(rng.choice(pools, count, p=weights / weights.sum())):
            cards[row, unknown[is_gone]] = 4 * np.repeat(_RANKS, unnamed - in_play)
            cards[row, unknown[~is_gone]] = 4 * rng.permutation(np.repeat(_RANKS, in_play))
        hidden = kit.rank_of(cards[:, self._seen :])
        views["unseen"] = (hidden[:, :, None] == _RANKS).sum(axis=1)
        return views

    def count_forgotten(self) -> int:
        unknown = {place for place, card in enumerate(self.cards) if card is None}
        is_in_doubt = len(_ways_to_have_gone(self)[0]) > 1
        gone = unknown - set(kit.bit_indices(self.remaining)) if is_in_doubt else set()
        return len(unknown & set(self.waste)) + len(gone)

    def __str__(self) -> str:
        text = super().__str__()
        if self.redeals_left == rules.UNLIMITED:
            return f"{text}\nidle passes: {self.idle_passes}"
        return f"{text}\nredeals: {self.redeals_left}" if self.game.options["redeals"] else text

    def _fill_in(self, view: PyramidState) -> None:
        view.seen = self._seen
        view.redeals_left, view.idle_passes = self.redeals_left, self.idle_passes
        view.cards_left = kit.count_bits(self.remaining & rules.places_to_clear(view))


def _redeals_left(game: SolitaireGame, position: TypedPosition) -> int:
    allowed = game.options["redeals"]
    if allowed == "unlimited":
        return rules.UNLIMITED
    typed = position.number("redeals", f"the redeals left in {game}", allowed)
    return int(allowed) if typed is None else typed


def _ways_to_have_gone(position: Position) -> tuple[kit.Array, kit.Array]:
    """Each way in which the unnamed gone cards can split by rank, and its weight."""
    present, here, named = (
        kit.bit_indices(position.remaining),
        *np.zeros((2, kit.KING + 1), np.int64),
    )
    for place, card in enumerate(position.cards):
        if card:
            (here if place in present else named)[card.rank] += 1
    choices = []
    for rank in (*range(1, 7), kit.KING):
        partner = kit.KING - rank or kit.KING
        fewest, most = max(named[rank], named[partner]), 4 - max(here[rank], here[partner])
        if fewest > most:
            left, went = (rank, partner) if here[rank] + named[partner] > 4 else (partner, rank)
            raise kit.UserError(
                f"{named[went]} of rank {TypedCard(went)} have gone, each with a "
                f"{TypedCard(left)}, but {here[left]} of rank {TypedCard(left)} are still in play"
            )
        choices.append(np.arange(fewest, most + 1))
    *pairs, kings = (grid.ravel() for grid in np.meshgrid(*choices))
    gone = np.stack([np.zeros_like(kings), *pairs, *pairs[::-1], kings], axis=1)
    ways = gone[gone.sum(axis=1) == kit.DECK_SIZE - len(present)] - named
    if len(ways) == 0:
        raise kit.UserError(
            f"{kit.DECK_SIZE - len(present)} cards have gone, which the ranks still in play do not "
            "allow as kings and pairs; check the stock's count, and list the whole waste, with ? "
            "for each card that you do not know"
        )
    return ways, _CHOOSE[4 - here - named, ways].prod(axis=1).astype(float)


class PyramidMoves(LayoutMoves[PyramidState]):
    examples, _layout = "'6 7', 'K' or 'draw'", rules.LAYOUT

    def _why_not(self, cards: list[TypedCard]) -> str:
        total = sum(card.rank for card in cards)
        if len(cards) > 2 or (len(cards) == 1 and total != kit.KING):
            return "name a king alone, or two cards that total 13"
        if total != kit.KING:
            return f"{cards[0]} and {cards[1]} total {total}, not 13"
        sources = [s for s in range(rules.SOURCES) if rules.rank_in_reach(self._view, s)]
        in_reach = [rules.source_place(self._view, source) for source in sources]
        absent = [card for card in cards if not any(self._is_at(card, p) for p in in_reach)]
        return f"no {absent[0]} is in reach" if absent else "the game is over"

    def _why_not_picked(self, places: Sequence[int]) -> str:
        card = typed(self._view.cards[places[0]])
        if len(places) == 1 and card.rank != kit.KING:
            return f"no {TypedCard(kit.KING - card.rank)} is in reach, to make 13 with {card}"
        return super()._why_not_picked(places)
