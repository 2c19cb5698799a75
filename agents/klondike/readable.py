"""Klondike for people's own heuristics. A pile has its top card last."""

import itertools
from dataclasses import replace

from pyragym import kit
from pyragym.agents.core.worlds import Card, Move, make_card
from pyragym.envs.klondike import appearance, rules
from pyragym.envs.klondike.rules import KlondikeState


class ReadableView(kit.View[KlondikeState]):
    @property
    def moves(self) -> list[Move]:
        """Each takes one card, and frees any that it lay on in a pile."""
        pairs = (pair for pile in self.piles for pair in itertools.pairwise(pile))
        beneath = {(card,): (lower,) for lower, card in pairs}
        return [replace(move, frees=beneath.get(move.cards, ())) for move in super().moves]

    @property
    def piles(self) -> list[list[Card]]:
        """From the left. Face-down cards have no rank."""
        return [self._cards(appearance.pile(self.state, pile)) for pile in range(rules.PILES)]

    @property
    def foundations(self) -> list[list[Card]]:
        """Clubs, diamonds, hearts and spades."""
        return [self._cards(appearance.foundation(self.state, suit)) for suit in range(rules.SUITS)]

    @property
    def stock(self) -> list[Card]:
        """Top first, as in every solitaire. Cards not seen yet have no rank."""
        return self._cards(appearance.stock_and_waste(self.state)[0])

    @property
    def waste(self) -> list[Card]:
        return self._cards(appearance.stock_and_waste(self.state)[1])

    @property
    def in_reach(self) -> list[Card]:
        """The cards of the waste and the stock that a move could take."""
        return self._cards(appearance.in_reach(self.state))

    @property
    def idle_moves_left(self) -> int:
        return int(rules.idle_limit(self.state) - self.state.idle)

    def _cards(self, places: list[int]) -> list[Card]:
        return [make_card(card) for card in self.state.cards[places].tolist()]
