"""The moves of a solitaire with a layout, as people type them: "6 7", "K" or "draw"."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.core.card_words import typed
from pyragym.envs.core.cards import DECK_SIZE, UNSEEN
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.errors import UserError
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.state import OwnLayoutState

_VERBS = ("pair", "king", "play")
_SHORT_FORMS = {"d": "draw", "r": "redeal"}


class LayoutMoves(ABC, TypedMoves[OwnLayoutState]):
    """Each move removes cards, or else turns the stock."""

    @property
    @abstractmethod
    def _layout(self) -> Layout: ...

    def pick(self, places: Sequence[int]) -> list[int]:
        """The stock draws, unless its card can be removed by itself."""
        is_stock = [self.where_is(place) for place in places] == ["stock"]
        if not self.places or (is_stock and list(places) not in self.places.values()):
            if [] not in self.places.values():
                raise UserError(self._why_no_draw("draw"))
            return super().pick([])
        for place in places if sorted(places) not in self.places.values() else ():
            if place >= DECK_SIZE or self._view.cards[place] == UNSEEN:
                raise UserError("only a card that lies face up can be played")
            if self.is_covered(place):
                raise UserError(f"{self._cards[place]} is still covered")
        return super().pick(places)

    def is_covered(self, place: int) -> bool:
        return place < self._layout.size and bool(self._layout.covers[place] & self._view.remaining)

    def where_is(self, place: int) -> str:
        """Such as "row 3, card 2" or "stock"."""
        if place < self._layout.size and has_bit(self._view.remaining, place):
            return self._layout.name_slot(place)
        return "stock" if place >= self._view.cursor else "waste"

    def _name_moves(self) -> dict[int, str]:
        """With the cards as they are known, and where they lie if two moves would read alike."""
        names = {
            action: " ".join([name.split()[0], *(str(self._cards[p]) for p in self.places[action])])
            for action, name in super()._name_moves().items()
        }
        uses = Counter(names.values())
        for action in [action for action, name in names.items() if uses[name] > 1]:
            names[action] += f" ({' and '.join(map(self.where_is, self.places[action]))})"
        return names

    def _read_words(self, words: list[str], text: str) -> int:
        whole = _SHORT_FORMS.get(" ".join(words), " ".join(words))
        if whole in self.names.values():
            return self.read(whole)
        if whole in _SHORT_FORMS.values():
            raise self._refusal(self._why_no_draw(whole))
        has_verb = bool(words) and words[0] in _VERBS
        return super()._read_words(["k"] if words == ["king"] else words[has_verb:], text)

    def _why_no_draw(self, verb: str) -> str:
        if not self.places:
            return "the game is over"
        if self._view.must_remove and all(self.places.values()):
            return f"under these rules a card that can go must go before a {verb}"
        if verb == "draw":
            return "the stock is empty"
        return "a redeal needs an empty stock, a waste, and a redeal left"

    def _why_not_picked(self, places: Sequence[int]) -> str:
        return self._why_not([typed(self._view.cards[place]) for place in places])
