"""Klondike's moves as people type them, tap them and drag them."""

from collections.abc import Sequence

import numpy as np

from pyragym import kit
from pyragym.envs.core import loops
from pyragym.envs.core.card_words import TypedCard, read_card
from pyragym.envs.klondike import appearance, rules
from pyragym.envs.klondike.appearance import FIRST_FOUNDATION, FIRST_PILE
from pyragym.envs.klondike.rules import DRAW, PILES, SUITS, KlondikeState
from pyragym.kit import DECK_SIZE, UserError

_HOME = "foundation"
_HOME_WORDS = {"home", "foundation", "up"}
_PILE_WORDS = {"move", "empty", "pile"}
_SMALL_WORDS = {"play", "to", "on", "onto", "the", "an"}


class KlondikeMoves(kit.TypedMoves[KlondikeState]):
    examples, are_dragged = "'7h', '7h 8s', 'home 7h' or 'draw'", True

    def pick(self, places: Sequence[int]) -> list[int]:
        """A card by itself goes home if it can. With a second place, it goes to that pile."""
        if not self.places:
            raise UserError("the game is over")
        if not places or self.where_is(places[0]) == "stock":
            return [self._draw()]
        place, *target = places
        if place >= DECK_SIZE or self._view.cards[place] == kit.UNSEEN:
            raise UserError("only a card that lies face up can be played")
        own = [action for action, taken in self.places.items() if taken == [place]]
        if not own:
            raise UserError(self._why_stuck(place))
        for route in (*([action] for action in own), *self._ways_across(own[-1])):
            if not target or self._leads_to(route, place, target[0]):
                return route
        raise UserError(f"{self._cards[place]} does not go there")

    def finish(self) -> list[int]:
        """With every card turned up, it takes nothing but draws and moves home."""
        view, actions = self._view, list[int]()
        while view.legal and not rules.face_down_places(view) and view.seen == DECK_SIZE:
            action = kit.lowest_bit(view.legal & ((1 << SUITS) - 1 | 1 << DRAW))
            if action > DRAW:
                break
            view, actions = self._after(view, action), [*actions, action]
        return [] if view.cards_left else actions

    def is_covered(self, place: int) -> bool:
        where = self.where_is(place)
        if place >= DECK_SIZE:
            return where != "stock"
        if where == _HOME:
            return kit.has_bit(self._view.home, self._view.cards.item(place) + SUITS)
        if where.startswith("pile"):
            return bool(self._view.cards[place] == kit.UNSEEN)
        return where != "stock" and place not in appearance.in_reach(self._view)

    def where_is(self, place: int) -> str:
        return _where_is(self._view, place)

    def _after(self, view: KlondikeState, action: int) -> KlondikeState:
        views = np.array([view], view.dtype)  # type: ignore[attr-defined]
        loops.single_stepper(self._family).call(views, action, True)
        after: KlondikeState = views[0]
        return after

    def _ways_across(self, action: int) -> list[list[int]]:
        """The same action again takes a card on to the next pile that fits it."""
        return [[action] * times for times in range(2, PILES) if action >= SUITS]

    def _leads_to(self, route: list[int], place: int, target: int) -> bool:
        view = self._view
        for action in route:
            if not kit.has_bit(view.legal, action):
                return False
            view = self._after(view, action)
        return _where_is(view, place) == self.where_is(target) != self.where_is(place)

    def _draw(self) -> int:
        if DRAW not in self.places:
            is_spread = self._view.spread_stock
            raise UserError(
                "the stock lies face up, so play any card in reach"
                if is_spread
                else "the stock is empty, and there is no redeal"
            )
        return DRAW

    def _why_stuck(self, place: int) -> str:
        card = self._cards[place]
        return f"{card} is not in reach" if self.is_covered(place) else f"{card} fits nowhere yet"

    def _read_words(self, words: list[str], text: str) -> int:
        """A word such as "home" or "move" tells the two moves of one card apart."""
        if self.places and words in (["d"], ["draw"], ["r"], ["redeal"]):
            if words[0].startswith("r") and self.names.get(DRAW) == "draw":
                raise self._refusal("a redeal needs an empty stock")
            return self._draw()
        said, narrowed = set(words), KlondikeMoves(self._family, self._view)
        cards = [word for word in words if word not in _HOME_WORDS | _PILE_WORDS | _SMALL_WORDS]
        goes_home = bool(said & _HOME_WORDS)
        if goes_home or said & _PILE_WORDS or (len(cards) > 1 and all(map(read_card, cards))):
            narrowed.places = {a: p for a, p in self.places.items() if (a < SUITS) == goes_home}
        return kit.TypedMoves._read_words(narrowed, cards, text)

    def _why_not(self, cards: list[TypedCard]) -> str:
        return f"no legal move takes {' to '.join(map(str, cards))}{' there' * (len(cards) == 1)}"


def _where_is(view: KlondikeState, place: int) -> str:
    if place >= DECK_SIZE:
        outlines = ["stock", *(f"pile {number + 1}" for number in range(PILES))]
        return _HOME if place >= FIRST_FOUNDATION else outlines[place - FIRST_PILE + 1]
    if kit.has_bit(view.remaining, place):
        if place < rules.FIRST_STOCK:
            return f"pile {np.flatnonzero(rules.PILE_PLACES >> place & 1)[0] + 1}"
        return "spread" if view.spread_stock else "stock" if place >= view.cursor else "waste"
    number = rules.pile_of(view, view.cards.item(place))
    return _HOME if number == kit.NOWHERE else f"pile {number + 1}"
