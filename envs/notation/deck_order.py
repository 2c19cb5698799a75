"""From the lines of a typed deck to its cards in dealing order.

Lines in another order would make a whole deck too, but the wrong one. So a shape that is known is
put right, and one that is doubtful is refused.
"""

from typing import NamedTuple

from pyragym.envs.core.card_words import TypedCard, typed
from pyragym.envs.errors import UserError
from pyragym.envs.games import TELLING_LAYOUTS
from pyragym.envs.solitaire.family import Notation

# A *board* is what PySolFC's tools print: these two lines, and then one for each pile.
TALON, FOUNDATIONS = "talon", "foundations"
BOARD_LABELS = (TALON, FOUNDATIONS)
_BOARD_FORM = "a 'Talon:' line for any stock, a 'Foundations:' line, and then a line for each pile"


class Line(NamedTuple):
    number: int
    label: str
    cards: list[TypedCard]
    announced: int = 0  # in place of cards: how many follow


def where_are(lines: list[Line]) -> str:
    first, last = lines[0].number, lines[-1].number
    return f"line {first}" if first == last else f"lines {first} to {last}"


def is_board(lines: list[Line]) -> bool:
    return lines[0].label in BOARD_LABELS


def piles_of(board: list[Line]) -> list[Line]:
    return [line for line in board if line.label not in BOARD_LABELS]


def board_cards(board: list[Line], notation: Notation | None) -> list[TypedCard]:
    """The cards that are in the game. The stock must be whole, and may go on past its end."""
    piles, where = notation.layout.piles() if notation else [], where_are(board)
    if not (notation and piles):
        raise UserError(
            f"{where}: this is a board of piles, as in Golf, and this game has none; "
            "write the layout first, from its top row, and then the stock"
        )
    talon, waste = ([line for line in board if line.label == label] for label in BOARD_LABELS)
    if len(talon) > 1 or [len(line.cards) for line in waste] != [1]:
        raise UserError(f"{where}: a board has {_BOARD_FORM}, with one card in the foundations")
    typed_piles = piles_of(board)
    for line, pile in zip(typed_piles, piles, strict=False):
        if len(line.cards) != len(pile):
            raise UserError(
                f"line {line.number}: this pile has {len(line.cards)} cards, and the game deals "
                f"it {len(pile)}"
            )
    if len(typed_piles) != len(piles):
        raise UserError(
            f"{where}: the board has {len(typed_piles)} piles, and the game {len(piles)}"
        )
    stock = talon[0].cards if talon else []
    if len(stock) < notation.stock_size:
        raise UserError(
            f"{where}: the talon has {len(stock)} cards, and the game's stock {notation.stock_size}"
            f"; if none is missing, add --rule stock={len(stock)}"
        )
    _check_first_waste(waste[0], notation)
    by_slot = {
        slot: card
        for line, pile in zip(typed_piles, piles, strict=True)
        for slot, card in zip(pile, line.cards, strict=True)
    }
    return [*(by_slot[slot] for slot in sorted(by_slot)), *waste[0].cards, *stock]


def drawn_cards(lines: list[Line], notation: Notation | None) -> list[TypedCard]:
    """For a deck that is no board."""
    if not (notation and _runs_of(notation.layout.row_sizes, lines)[:1] == [0]):
        lines = _top_row_first(lines)
        _check_shape(lines, notation)
    if notation:
        _check_labels(lines, notation)
    return [card for line in lines for card in line.cards]


def _runs_of(shape: tuple[int, ...], lines: list[Line]) -> list[int]:
    """The places at which lines of these sizes follow each other."""
    sizes = tuple(len(line.cards) for line in lines)
    return [at for at in range(len(sizes)) if sizes[at : at + len(shape)] == shape]


def _top_row_first(lines: list[Line]) -> list[Line]:
    for layout in TELLING_LAYOUTS.values():
        rows = len(layout.row_sizes)
        if layout.is_bottom_up([len(line.cards) for line in lines[:rows]]):
            return [*reversed(lines[:rows]), *lines[rows:]]
    return lines


def _check_shape(lines: list[Line], notation: Notation | None) -> None:
    where, own_shape = where_are(lines), notation.layout.row_sizes if notation else ()
    shapes = {name: layout.row_sizes for name, layout in TELLING_LAYOUTS.items()}
    for shape in [*shapes.values(), *([own_shape] if len(own_shape) > 2 else [])]:
        if any(_runs_of(shape, lines)) or _runs_of(shape[::-1], lines):
            raise UserError(f"{where}: draw the layout first, from its top row, and then the stock")
    if notation is None:
        return
    for name, shape in shapes.items():
        if shape != own_shape and _runs_of(shape, lines):
            raise UserError(f"{where}: this is drawn as a {name} layout, and the game has another")
    pile_sizes = tuple(map(len, notation.layout.piles()))
    if len(own_shape) > 1 and len(pile_sizes) > 1 and _runs_of(pile_sizes, lines):
        raise UserError(f"{where}: these lines could be piles; if so, write {_BOARD_FORM}")


def _check_labels(lines: list[Line], notation: Notation) -> None:
    slots, place = notation.layout.size, 0
    places = {"stock": (slots, slots + 1), "waste": (slots,), FOUNDATIONS: (slots,)}
    for line in lines:
        if place not in places.get(line.label, (place,)):
            raise UserError(
                f"line {line.number}: the {line.label} comes after {place} cards; write the "
                f"layout's {slots} first, then any waste card, then the stock from its top"
            )
        if line.label in ("waste", FOUNDATIONS) and line.cards:
            _check_first_waste(line, notation)
        place += len(line.cards)


def _check_first_waste(line: Line, notation: Notation) -> None:
    if notation.first_waste and not line.cards[0].could_be(typed(notation.first_waste)):
        raise UserError(
            f"line {line.number}: this game's waste starts with {typed(notation.first_waste)}, "
            f"not {line.cards[0]}; to start with any card, add --rule ace_starts=false"
        )
