"""A *board* lists a game of piles, such as Golf, as other solvers take it: at any move.

It comes as the lines that PySolFC's tools print, or as Solvitaire's JSON.
"""

import json
from typing import Any, NamedTuple

from pyragym.envs.core.card_words import (
    TypedCard,
    lines_of_repeat,
    list_faults,
    require_card,
    surplus,
    typed,
)
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.notation.deck_lines import FOUNDATIONS, STOCK, TALON, WASTE, Line, where_are
from pyragym.envs.solitaire.position import Notation, TypedPosition

BOARD_FORM = "a 'Talon:' line for any stock, a 'Foundations:' line, and then a line for each pile"
_JSON_PILE = '["KD", "10S"]'
_JSON_FORM = f'{{"tableau piles": [{_JSON_PILE}, ...], "hole": "AS"}}'


class Board(NamedTuple):
    where: str  # in its file
    piles: list[Line]  # from the left, each with its free card last
    waste: Line
    stock: list[TypedCard]  # top first

    def whole_deal(self, notation: Notation | None) -> list[TypedCard]:
        """The cards in dealing order. The stock must be whole, and may go on past its end."""
        by_slot = self._by_slot(notation, is_fresh=True)
        assert notation is not None
        if len(self.stock) < notation.stock_size:
            raise UserError(
                f"{self.where}: the talon has {len(self.stock)} cards, and the game's stock "
                f"{notation.stock_size}; if none is missing, add --rule stock={len(self.stock)}"
            )
        check_first_waste(self.waste, notation)
        return [*(by_slot[slot] for slot in sorted(by_slot)), *self.waste.cards, *self.stock]

    def position(self, notation: Notation) -> TypedPosition:
        by_slot, stock = self._by_slot(notation, is_fresh=False), self.stock
        if len(by_slot) == notation.layout.size and len(stock) >= notation.stock_size:
            stock = self.whole_deal(notation)[len(by_slot) + 1 : notation.dealt]
        layout = [by_slot.get(slot) for slot in range(notation.layout.size)]
        slots = sum(1 << slot for slot in by_slot)
        return TypedPosition(layout, slots, self.waste.cards, stock, [], {})

    def _by_slot(self, notation: Notation | None, is_fresh: bool) -> dict[int, TypedCard]:
        slots = notation.layout.piles() if notation else []
        if not slots:
            raise UserError(
                f"{self.where}: this is a board of piles, as in Golf, and this game has none; "
                "write the layout first, from its top row, and then the stock"
            )
        for line, pile in zip(self.piles, slots, strict=False):
            if len(line.cards) > len(pile) or (is_fresh and len(line.cards) < len(pile)):
                raise UserError(
                    f"line {line.number}: this pile has {len(line.cards)} cards, and the game "
                    f"deals it {len(pile)}"
                )
        if len(self.piles) != len(slots):
            raise UserError(
                f"{self.where}: the board has {len(self.piles)} piles, and the game {len(slots)}; "
                "an empty one is a line with just a colon"
            )
        lines = [*self.piles, self.waste]
        if faults := surplus([*(card for line in lines for card in line.cards), *self.stock]):
            repeats = lines_of_repeat((card, line.number) for line in lines for card in line.cards)
            raise UserError(f"{self.where}: {list_faults(faults)}{repeats}")
        return {
            slot: card
            for line, pile in zip(self.piles, slots, strict=True)
            for slot, card in zip(pile, line.cards, strict=False)
        }


def is_board(lines: list[Line]) -> bool:
    return bool(lines) and lines[0].label in (TALON, FOUNDATIONS)


def piles_of(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not line.names_a_pile and not line.announced]


def board_of_lines(lines: list[Line]) -> Board:
    talons = [line for line in lines if line.label in (TALON, STOCK)]
    wastes = [line for line in lines if line.label in (FOUNDATIONS, WASTE)]
    if len(talons) > 1 or [len(line.cards) for line in wastes] != [1]:
        raise UserError(
            f"{where_are(lines)}: a board has {BOARD_FORM}, with one card in the foundations"
        )
    for line in lines:
        if line.announced not in (0, len(line.cards)):
            raise UserError(
                f"line {line.number}: it has {len(line.cards)} cards, not {line.announced}"
            )
    return Board(where_are(lines), piles_of(lines), wastes[0], talons[0].cards if talons else [])


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def json_with(text: str, keys: tuple[str, ...]) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"line {getattr(error, 'lineno', 1)}: this is no valid JSON") from None
    for key in content:
        one_of("key", key[:40], keys)
    return content


def board_of_json(text: str) -> Board:
    """Solvitaire lists every pile with its top card last, the stock too."""
    content = json_with(text, ("tableau piles", "hole", "stock"))
    piles = content.get("tableau piles")
    if not isinstance(piles, list) or "hole" not in content:
        raise UserError(f"line 1: a board in JSON has the form {_JSON_FORM}")
    stock = json_pile("the stock", content.get("stock", [])).cards[::-1]
    piles = [json_pile(f"pile {number}", pile) for number, pile in enumerate(piles, 1)]
    return Board("line 1", piles, json_pile("the hole", [content["hole"]]), stock)


def json_pile(name: str, words: Any) -> Line:
    if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise UserError(f"{name}: write each card as a string, as in {_JSON_PILE}")
    try:
        return Line(1, "", [require_card(word.strip()) for word in words])
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def check_first_waste(line: Line, notation: Notation) -> None:
    if notation.first_waste and not line.cards[0].could_be(typed(notation.first_waste)):
        raise UserError(
            f"line {line.number}: this game's waste starts with {typed(notation.first_waste)}, "
            f"not {line.cards[0]}; to start with any card, add --rule ace_starts=false"
        )
