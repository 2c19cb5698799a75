"""Decks as people have them: on one line, drawn as a layout, or as a board of piles."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.card_words import lines_of_repeat, list_faults, shortage, surplus, with_suits
from pyragym.envs.core.cards import ALL_CARDS, DECK_SIZE, format_deck
from pyragym.envs.errors import UserError
from pyragym.envs.files import label_of, read_text
from pyragym.envs.games import Game
from pyragym.envs.notation.boards import (
    Board,
    board_of_json,
    board_of_lines,
    is_board,
    is_json,
    piles_of,
)
from pyragym.envs.notation.deck_lines import Line, is_empty_pile, read_line, where_are
from pyragym.envs.notation.deck_order import drawn_cards
from pyragym.envs.solitaire.position import Notation

MOST_BYTES = 64 * 2**20  # about 400,000 decks

_LONGEST_PART = 28  # cards; a longer line that overfills a deck is the start of the next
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
    if is_json(text):
        yield 1, _deck_of_board(board_of_json(text), notation)
        return
    for lines in group_lines(text, notation):
        if is_board(lines):
            yield lines[0].number, _deck_of_board(board_of_lines(lines), notation)
        else:
            _check_whole(lines)
            first = next(line.number for line in lines if line.cards)
            yield first, with_suits(drawn_cards(lines, notation))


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
