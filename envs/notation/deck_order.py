"""From the lines of a typed deck to its cards in dealing order.

Lines in another order would make a whole deck too, but the wrong one. So a shape that is known is
put right, and one that is doubtful is refused.
"""

import itertools

from pyragym.envs.core.card_words import TypedCard
from pyragym.envs.errors import UserError
from pyragym.envs.games import TELLING_LAYOUTS
from pyragym.envs.notation.boards import BOARD_FORM, check_first_waste
from pyragym.envs.notation.deck_lines import (
    FOUNDATIONS,
    IN_PROGRESS,
    STOCK,
    TALON,
    WASTE,
    Line,
    where_are,
)
from pyragym.envs.solitaire.position import Notation

_ORDER = "write the layout first, then any waste card, then the stock from its top"


def drawn_cards(lines: list[Line], notation: Notation | None) -> list[TypedCard]:
    """For a deck that is no board."""
    _check_counts(lines, notation)
    rows = [line for line in lines if line.cards]
    if not (notation and _runs_of(notation.layout.row_sizes, rows)[:1] == [0]):
        rows = _top_row_first(rows)
        _check_shape(rows, notation)
    if notation:
        _check_labels(lines, notation)
        _check_pile_order(lines, notation)
    return [card for line in rows for card in line.cards]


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
        raise UserError(f"{where}: these lines could be piles; if so, write {BOARD_FORM}")


def _starts(lines: list[Line]) -> list[int]:
    """How many cards come before each line, and then how many there are."""
    return [0, *itertools.accumulate(len(line.cards) for line in lines)]


def _check_counts(lines: list[Line], notation: Notation | None) -> None:
    """A count is of the layout, or of all the cards up to the next count or pile, or to the end."""
    starts = _starts(lines)
    placed, total = list(zip(starts, lines, strict=False)), starts[-1]
    breaks = [start for start, line in placed if line.announced or line.names_a_pile]
    for start, line in placed:
        following = min([total, *(at for at in breaks if at > start)]) - start
        allowed = [0, following, total - start]
        if start == 0:
            allowed += [notation.layout.size] if notation else starts
        if line.announced not in allowed:
            raise UserError(
                f"line {line.number}: {line.announced} is no card, nor the count of those that "
                f"follow ({following}); {_ORDER}"
            )


def _check_labels(lines: list[Line], notation: Notation) -> None:
    slots, waste_size = notation.layout.size, notation.waste_size
    for start, line in zip(_starts(lines), lines, strict=False):
        if line.label in (STOCK, TALON):
            is_in_place = start in (slots, slots + waste_size)
        elif line.label in (WASTE, FOUNDATIONS) and (waste_size or line.cards):
            is_in_place = start == slots
        else:
            continue
        if not is_in_place:
            raise UserError(
                f"line {line.number}: the {line.label} comes after {start} cards; {_ORDER}"
            )
        if line.label in (WASTE, FOUNDATIONS) and line.cards:
            if len(line.cards) != waste_size:
                raise UserError(
                    f"line {line.number}: the waste has {len(line.cards)} cards, and that of a "
                    f"fresh deal {waste_size}; {IN_PROGRESS}"
                )
            check_first_waste(line, notation)


def _check_pile_order(lines: list[Line], notation: Notation) -> None:
    """Without labels, the size of a line can still give away what it holds."""
    rows, slots = [line for line in lines if line.cards], notation.layout.size
    sizes = [len(line.cards) for line in rows]
    if slots in sizes[1:] and sizes[0] != slots and len(sizes) <= 3:
        raise UserError(f"{where_are(rows)}: the layout seems to come after a pile; {_ORDER}")
    ends_in_lone_card = sizes[-2:] == [notation.stock_size, 1] and notation.stock_size > 1
    if ends_in_lone_card and _starts(rows)[-3] == slots:
        raise UserError(f"line {rows[-1].number}: this card seems to be the waste; {_ORDER}")
