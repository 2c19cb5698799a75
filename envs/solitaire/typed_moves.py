"""Solitaire moves as people type them, such as "6 7", "K" or "draw", or pick their cards."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic

from pyragym.envs.compiled.bits import bit_indices, has_bit
from pyragym.envs.core.card_words import TypedCard, read_card, split_words, typed
from pyragym.envs.core.cards import DECK_SIZE, UNSEEN
from pyragym.envs.errors import UserError, did_you_mean
from pyragym.envs.solitaire.game import SolitaireGame
from pyragym.envs.solitaire.scoring import (
    OwnLayoutState,
)

_VERBS = ("pair", "king", "play")
_SHORT_FORMS = {"d": "draw", "r": "redeal"}


class TypedMoves(ABC, Generic[OwnLayoutState]):
    """The legal moves of a view. `cards` stands in for its own, where suits are not known."""

    examples: ClassVar[str]  # of what to type

    def __init__(
        self,
        game: SolitaireGame,
        view: OwnLayoutState,
        cards: Sequence[TypedCard | None] | None = None,
    ) -> None:
        self._game, self._view, removed_by = game, view, game.solitaire.removed_by
        self._cards = cards or [typed(card) for card in view.cards]
        self.places = {a: bit_indices(removed_by(view, a)) for a in bit_indices(view.legal)}
        plain = {action: self._plain_name(action) for action in self.places}
        twins = {name for name in plain.values() if list(plain.values()).count(name) > 1}
        self.names = {
            action: f"{name} ({self._whereabouts(action)})" if name in twins else name
            for action, name in plain.items()
        }

    def read(self, text: str) -> int:
        """The action that `text` means. "#2" is the second of `names`."""
        words = [word.lower() for word in split_words(text.replace("+", " "))]
        if len(words) == 1 and words[0] in self._by_number():
            return self._by_number()[words[0]]
        by_name = {name.lower(): action for action, name in self.names.items()}
        whole = _SHORT_FORMS.get(" ".join(words), text.strip().lower())
        if whole in by_name:
            return by_name[whole]
        if whole in _SHORT_FORMS.values():
            raise self._refusal(self._why_no_draw(whole))
        if words == ["king"]:
            words = ["k"]
        cards = [read_card(word) for word in words[bool(words) and words[0] in _VERBS :]]
        if not cards or None in cards:
            hint = did_you_mean(text, self.names.values() or ["undo"])
            raise self._refusal(f"{text.strip()[:40]!r} is no move{hint}")
        return self._match(list(filter(None, cards)))

    def pick(self, places: Sequence[int]) -> int:
        """The action that removes the cards at these places. Failing that, the stock draws."""
        picked = sorted(places)
        is_stock = [self.where_is(place) for place in places] == ["stock"]
        for wanted in [picked, []] if is_stock else [picked]:
            for action, removed in self.places.items():
                if removed == wanted:
                    return action
        if is_stock or not self.places:
            raise UserError(self._why_no_draw("draw"))
        for place in places:
            if place >= DECK_SIZE or self._view.cards[place] == UNSEEN:
                raise UserError("only a card that lies face up can be played")
            if self.is_covered(place):
                raise UserError(f"{self._cards[place]} is still covered")
        raise UserError(self._why_not_picked(places))

    def is_covered(self, place: int) -> bool:
        layout = self._game.notation.layout
        return place < layout.size and bool(layout.covers[place] & self._view.remaining)

    def where_is(self, place: int) -> str:
        """Such as "row 3, card 2" or "stock"."""
        layout = self._game.notation.layout
        if place < layout.size and has_bit(self._view.remaining, place):
            return layout.name_slot(place)
        return "stock" if place >= self._view.cursor else "waste"

    def _match(self, cards: list[TypedCard]) -> int:
        matches = [
            action
            for action, places in self.places.items()
            if len(places) == len(cards)
            and any(all(map(self._is_at, cards, order)) for order in itertools.permutations(places))
        ]
        if not matches:
            raise self._refusal(self._why_not(cards))
        if len(matches) > 1:
            numbered = self._by_number().items()
            choices = [f"{number} {self.names[a]}" for number, a in numbered if a in matches]
            raise UserError(
                f"that could be {' or '.join(choices)}; add a suit, or type the #number"
            )
        return matches[0]

    def _by_number(self) -> dict[str, int]:
        return {f"#{number}": action for number, action in enumerate(self.names, 1)}

    def _is_at(self, card: TypedCard, place: int) -> bool:
        there = self._cards[place]
        return there is not None and card.could_be(there)

    def _plain_name(self, action: int) -> str:
        verb = self._game.solitaire.action_name(self._view, action).split()[0]
        return " ".join([verb, *(str(self._cards[place]) for place in self.places[action])])

    def _whereabouts(self, action: int) -> str:
        return " and ".join(map(self.where_is, self.places[action]))

    def _refusal(self, reason: str) -> UserError:
        return UserError(f"{reason} (legal: {', '.join(self.names.values()) or 'nothing'})")

    def _why_no_draw(self, verb: str) -> str:
        if not self.places:
            return "the game is over"
        if self._view.must_remove and all(self.places.values()):
            return f"under these rules a card that can go must go before a {verb}"
        if verb == "draw":
            return "the stock is empty"
        return "a redeal needs an empty stock, a waste, and a redeal left"

    @abstractmethod
    def _why_not(self, cards: list[TypedCard]) -> str:
        """Why no legal move removes just these cards."""

    def _why_not_picked(self, places: Sequence[int]) -> str:
        """The same for cards that lie face up, with nothing on them."""
        return self._why_not([typed(self._view.cards[place]) for place in places])
