"""Moves as people type them, by name or by their cards, or as they pick those cards."""

import itertools
from collections.abc import Sequence
from typing import Generic

from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.core.card_words import TypedCard, read_card, split_words, typed
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import OwnState
from pyragym.envs.errors import UserError, did_you_mean


class TypedMoves(Generic[OwnState]):
    """The legal moves of a view. `cards` stands in for the view's cards, if suits are not known."""

    are_dragged = False  # whether a tap plays a card at once, and a drag says where it is to go

    def __init__(
        self, family: Family, view: OwnState, cards: Sequence[TypedCard | None] | None = None
    ) -> None:
        self._family, self._view = family, view
        self._cards = cards or [typed(card) for card in view.cards]
        self.places = {a: bit_indices(family.taken_by(view, a)) for a in bit_indices(view.legal)}
        self.targets = {action: int(family.put_on(view, action)) for action in self.places}
        self.names = self._name_moves()

    @property
    def examples(self) -> str:
        """Of what to type."""
        return " or ".join(map(repr, [*self.names.values()][:2]))

    def read(self, text: str) -> int:
        """The action that `text` means. "#2" is the second of `names`."""
        words = [word.lower() for word in split_words(text.replace("+", " "))]
        by_name = {name.lower(): action for action, name in self.names.items()} | self._by_number()
        for spelling in (text.strip().lower(), " ".join(words)):
            if spelling in by_name:
                return by_name[spelling]
        return self._read_words(words, text)

    def pick(self, places: Sequence[int]) -> list[int]:
        """The actions that take the cards at these places; or take the first to the second."""
        for action, taken in self.places.items():
            if sorted(places) == taken or list(places) == [*taken, self.targets[action]]:
                return [action]
        raise UserError(self._why_not_picked(places))

    def finish(self) -> list[int]:
        """The actions that win from here, if they are such a formality that a screen plays them."""
        return []

    def is_covered(self, place: int) -> bool:
        return False

    def where_is(self, place: int) -> str:
        return f"place {place + 1}"

    def _name_moves(self) -> dict[int, str]:
        return {action: self._family.action_name(self._view, action) for action in self.places}

    def _read_words(self, words: list[str], text: str) -> int:
        """As the cards that a move takes, and perhaps the card that they go on."""
        cards = [read_card(word) for word in words]
        if not cards or None in cards:
            hint = did_you_mean(text, self.names.values() or ["undo"])
            raise self._refusal(f"{text.strip()[:40]!r} is no move{hint}")
        named = list(filter(None, cards))
        matches = [action for action in self.places if self._fits(named, action)]
        if not matches:
            raise self._refusal(self._why_not(named))
        if len(matches) > 1:
            numbered = self._by_number().items()
            choices = [f"{number} {self.names[a]}" for number, a in numbered if a in matches]
            raise UserError(
                f"that could be {' or '.join(choices)}; add a suit, or type the #number"
            )
        return matches[0]

    def _fits(self, cards: list[TypedCard], action: int) -> bool:
        places, target = self.places[action], self.targets[action]
        if len(cards) > len(places) and 0 <= target < DECK_SIZE and self._is_at(cards[-1], target):
            cards = cards[:-1]
        orders = itertools.permutations(places) if len(places) == len(cards) else ()
        return any(all(map(self._is_at, cards, order)) for order in orders)

    def _by_number(self) -> dict[str, int]:
        return {f"#{number}": action for number, action in enumerate(self.names, 1)}

    def _is_at(self, card: TypedCard, place: int) -> bool:
        there = self._cards[place]
        return there is not None and card.could_be(there)

    def _refusal(self, reason: str) -> UserError:
        return UserError(f"{reason} (legal: {', '.join(self.names.values()) or 'nothing'})")

    def _why_not(self, cards: list[TypedCard]) -> str:
        return f"no legal move takes {' and '.join(map(str, cards))}"

    def _why_not_picked(self, places: Sequence[int]) -> str:
        return "that is no legal move"
