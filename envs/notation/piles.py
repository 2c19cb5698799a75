"""The deck of a game that is dealt pile by pile, such as Klondike: typed, or Solvitaire's JSON."""

import itertools

from pyragym.envs.core.card_words import TypedCard
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.errors import UserError
from pyragym.envs.notation.boards import json_pile, json_with
from pyragym.envs.notation.deck_lines import FOUNDATIONS, STOCK, TALON, WASTE, Line, where_are

_JSON_FORM = '{"tableau piles": [["KD"], ["4c", "10S"], ...], "stock": ["AS", ...]}'
_MUST_BE_EMPTY = ("waste", "foundations", "foundation")
_NOT_FRESH = "a deck is a fresh deal, with no card in the waste or the foundations"


def lines_of_json(text: str, sizes: tuple[int, ...]) -> list[Line]:
    """Solvitaire lists the stock with its top card last."""
    content = json_with(text, ("tableau piles", "stock", *_MUST_BE_EMPTY))
    piles = content.get("tableau piles")
    if not isinstance(piles, list) or "stock" not in content:
        raise UserError(f"line 1: a deal in JSON has the form {_JSON_FORM}")
    for key in _MUST_BE_EMPTY:
        if not isinstance(content.get(key, []), list) or any(content.get(key, [])):
            raise UserError(f"line 1: {_NOT_FRESH}")
    lines = [json_pile(f"pile {number}", pile) for number, pile in enumerate(piles, 1)]
    _check_sizes(lines, sizes)
    return [*lines, Line(1, STOCK, json_pile("the stock", content["stock"]).cards[::-1])]


def dealt_cards(lines: list[Line], sizes: tuple[int, ...]) -> list[TypedCard]:
    """From a whole deck. Only a stock with a label may come before the piles."""
    for line in lines:
        if line.label in (WASTE, FOUNDATIONS) and line.cards:
            raise UserError(f"line {line.number}: {_NOT_FRESH}")
    lines = [line for line in lines if line.cards or line.label in (STOCK, TALON)]
    labelled = [index for index, line in enumerate(lines) if line.label in (STOCK, TALON)]
    stock_size, counts = DECK_SIZE - sum(sizes), [len(line.cards) for line in lines]
    if labelled:
        first, totals = labelled[0], [*itertools.accumulate(counts[labelled[0] :])]
        if stock_size not in totals:
            raise UserError(f"line {lines[first].number}: the stock must have {stock_size} cards")
        end = first + totals.index(stock_size) + 1
        piles = lines[:first] + lines[end:]
        if len(piles) > 1:
            _check_sizes(piles, sizes)
        lines = piles + lines[first:end]
    elif sum(counts[: len(sizes)]) == sum(sizes):
        _check_sizes(lines[: len(sizes)], sizes)
    elif counts[-1] == sum(sizes) or sorted(counts[-len(sizes) :]) == sorted(sizes):
        raise UserError(
            f"{where_are(lines)}: the stock seems to come first; put 'Stock:' before it"
        )
    return [card for line in lines for card in line.cards]


def _check_sizes(piles: list[Line], sizes: tuple[int, ...]) -> None:
    found = [len(line.cards) for line in piles]
    if found != list(sizes):
        where = where_are(piles) if piles else "line 1"
        raise UserError(
            f"{where}: the piles must have {', '.join(map(str, sizes))} cards, not "
            f"{', '.join(map(str, found[:20])) or 'none'}; write each by itself, from the left, "
            "with its face-up card last"
        )
