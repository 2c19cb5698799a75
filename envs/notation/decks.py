"""Decks as people have them: on one line, drawn as a layout, or as a board of piles."""

import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.card_words import (
    TypedCard,
    lines_of_repeat,
    list_faults,
    shortage,
    surplus,
    with_suits,
)
from pyragym.envs.core.cards import ALL_CARDS, DECK_SIZE, format_deck
from pyragym.envs.errors import UserError
from pyragym.envs.files import label_of, read_text
from pyragym.envs.games import TELLING_LAYOUTS, Game
from pyragym.envs.notation.boards import (
    BOARD_FORM,
    Board,
    board_of_json,
    board_of_lines,
    check_first_waste,
    is_board,
    is_json,
    piles_of,
)
from pyragym.envs.notation.deck_lines import (
    FOUNDATIONS,
    IN_PROGRESS,
    STOCK,
    TALON,
    WASTE,
    Line,
    is_empty_pile,
    read_line,
    where_are,
)
from pyragym.envs.notation.piles import dealt_cards, lines_of_json
from pyragym.envs.solitaire.position import Notation

_ORDER = "write the layout first, then any waste card, then the stock from its top"


def drawn_cards(lines: list[Line], notation: Notation | None) -> list[TypedCard]:
    """The cards in dealing order, for a deck that is no board.

    Lines in another order would make a whole deck too, but the wrong one. So a shape that is known
    is put right, and a doubtful shape is refused.
    """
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


MOST_BYTES = 64 * 2**20  # about 400,000 decks

_LONGEST_PART = 28  # cards; a longer line that overfills a deck is the start of the next
_FACE_DOWN = re.compile(r"<(\w{2,3})>")  # as PySolFC's tools print such a card
_MOST_LINES = 2 * DECK_SIZE  # of one deck, with its labels and counts


def read_decks(name: str, game: Game | None = None) -> dict[int, str]:
    """The decks of a file, or of standard input for "-", by the line on which each starts."""
    return decks_in(read_text(name, MOST_BYTES), label_of(name), game)


def decks_in(text: str, source: str, game: Game | None) -> dict[int, str]:
    try:
        decks = {line: format_deck(deck) for line, deck in find_decks(text, game)}
    except UserError as error:
        raise UserError(f"{source}, {error}") from None
    if not decks:
        raise UserError(f"{source} holds no deck; write 52 cards, such as 'As Td ...'")
    return decks


def parse_deck(deck: object, game: Game | None = None) -> Array:
    """One deck, from text or from a list of card names."""
    if not isinstance(deck, str):
        if not isinstance(deck, Iterable):
            raise UserError(f"a deck is text such as 'As Td ...', not {type(deck).__name__}")
        deck = " ".join(map(str, deck))
    if len(deck) > MOST_BYTES:
        raise UserError(f"the deck is over the limit of {MOST_BYTES >> 20} MB")
    found = dict(find_decks(deck, game))
    if len(found) > 1:
        raise UserError(f"line {list(found)[1]}: a second deck starts here; give only one")
    if not found:
        raise UserError("a deck needs 52 different cards, not 0, such as 'As Td ...'")
    return next(iter(found.values()))


def find_decks(text: str, game: Game | None = None) -> Iterator[tuple[int, Array]]:
    """Each deck with its first line."""
    notation = game.notation if game and game.has_notation else None
    piles = game.piles if game else None
    needs_suits = game and game.is_solitaire and game.solitaire.suits_matter
    if piles and is_json(text):
        groups: Iterable[list[Line]] = [lines_of_json(text, piles.sizes)]
    elif is_json(text):
        yield 1, _deck_of_board(board_of_json(text), notation)
        return
    else:
        groups = group_lines(_FACE_DOWN.sub(r" \1 ", text) if piles else text, notation)
    for lines in groups:
        if is_board(lines) and not piles:
            yield lines[0].number, _deck_of_board(board_of_lines(lines), notation)
            continue
        if needs_suits:
            _check_suits(lines)
        _check_whole(lines)
        cards = dealt_cards(lines, piles.sizes) if piles else drawn_cards(lines, notation)
        yield next(line.number for line in lines if line.cards), with_suits(cards)


def group_lines(text: str, notation: Notation | None) -> Iterator[list[Line]]:
    """The lines of each deck. One ends with its 52nd card, or with a board's last pile."""
    piles = len(notation.layout.piles()) if notation else 0
    lines: list[Line] = []
    count, is_first = 0, True
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        in_board = is_board(lines)
        if in_board and is_empty_pile(raw):
            line: Line | None = Line(number, "", [])
        else:
            line = read_line(number, raw, may_be_title=not (count or in_board), is_first=is_first)
        if line is None:
            continue
        if count + len(line.cards) > DECK_SIZE and count and len(line.cards) > _LONGEST_PART:
            yield lines  # this line is a deck of its own, so the last one was short
            lines, count = [], 0
        lines.append(line)
        count += len(line.cards)
        is_whole = len(piles_of(lines)) == piles if piles and in_board else count >= DECK_SIZE
        if is_whole or len(lines) > _MOST_LINES:
            yield lines
            lines, count, is_first = [], 0, False
    if count or any(line.announced for line in lines):
        yield lines


def _deck_of_board(board: Board, notation: Notation | None) -> Array:
    deck = with_suits(board.whole_deal(notation))
    return np.append(deck, np.setdiff1d(ALL_CARDS, deck))  # a short stock leaves these out


def _check_suits(lines: list[Line]) -> None:
    for line in lines:
        for card in line.cards:
            if card.suit is None:
                raise UserError(f"line {line.number}: suits matter in this game; {card} has none")


def _check_whole(lines: list[Line]) -> None:
    cards = [card for line in lines for card in line.cards]
    if len(cards) == len(set(cards)) == DECK_SIZE and all(card.suit is not None for card in cards):
        return  # the usual case, and quick
    if faults := surplus(cards) + shortage(cards):
        size = f"a deck needs 52 different cards, not {len(cards)}: "
        lead = "" if len(cards) == DECK_SIZE else size
        placed = ((card, line.number) for line in lines for card in line.cards)
        repeats = lines_of_repeat(placed) if len(lines) > 1 else ""
        raise UserError(f"{where_are(lines)}: {lead}{list_faults(faults)}{repeats}")
