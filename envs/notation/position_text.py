"""Telling which form a typed solitaire has: a board, a whole deck, or a labelled position."""

import re

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.card_words import read_card
from pyragym.envs.core.cards import DECK_SIZE, UNSEEN
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.notation.boards import Board, board_of_json, board_of_lines, is_board, is_json
from pyragym.envs.notation.deck_lines import card_words
from pyragym.envs.notation.decks import group_lines, parse_deck
from pyragym.envs.notation.labelled_position import read_labelled
from pyragym.envs.solitaire.position import Position

MOST_BYTES = 2**20

_SPARE_WORDS = 10  # of a title or a count, that could be taken for cards
_BOARD_LABEL = re.compile(r"\b(talon|foundations?|hole)\b[^:\n]{0,12}:", re.IGNORECASE)
# A card that is face down or has gone, a count in brackets, or a pile that a deck need not name.
_POSITION_MARKS = re.compile(
    r"(?<!\S)(\?{1,3}|-{1,2})(?!\S)|\([0-9]{1,2}\)|\b(waste|gone|redeals|idle)\b", re.IGNORECASE
)


def read_position(game: Game, text: str) -> Position:
    if not isinstance(text, str):
        raise UserError(f"a position is text, not {type(text).__name__}")
    if len(text) > MOST_BYTES:
        raise UserError(f"the position is over the limit of {MOST_BYTES >> 20} MB")
    notation = game.notation
    if board := _board_in(game, text):
        return notation.position.of_typed(game, board.position(notation))
    if _count_cards(text) >= DECK_SIZE and not _POSITION_MARKS.search(text):
        _refuse_two_piles(game, text)
        return _fresh_deal(game, parse_deck(text, game))
    try:
        return read_labelled(game, text)
    except UserError as error:
        try:
            return _fresh_deal(game, parse_deck(text, game))  # a deck may have other labels
        except UserError:
            raise error from None


def read_if_position(game: Game, text: object) -> Position | None:
    """For a caller that takes decks too. None unless the text is a position, and no deck."""
    if not (isinstance(text, str) and game.has_notation and len(text) <= MOST_BYTES):
        return None
    has_marks = is_json(text) or _POSITION_MARKS.search(text) or _BOARD_LABEL.search(text)
    if not has_marks or _count_cards(text) > DECK_SIZE + _SPARE_WORDS:
        return None
    try:
        parse_deck(text, game)
    except UserError:
        return read_position(game, text)
    return None


def _count_cards(text: str) -> int:
    lines = (line.partition("#")[0].replace(":", " ") for line in text.splitlines())
    return sum(read_card(word) is not None for line in lines for word in card_words(line))


def _board_in(game: Game, text: str) -> Board | None:
    if is_json(text):
        return board_of_json(text)
    if not _BOARD_LABEL.search(text):
        return None
    lines, *others = [*group_lines(text, game.notation)] or [[]]
    if others:
        raise UserError(f"line {others[0][0].number}: one game has ended before this line")
    return board_of_lines(lines) if is_board(lines) else None


def _refuse_two_piles(game: Game, text: str) -> None:
    """A deck whose stock is on two lines could also be a game with a waste, and no card gone."""
    notation, sizes = game.notation, [*filter(None, map(_count_cards, text.splitlines()))]
    has_two_piles = sum(sizes[:-2]) == notation.layout.size and sizes[-1] > 1
    if has_two_piles and sizes[-2] != notation.waste_size:
        raise UserError(
            "the last two lines could be a stock, or a waste and a stock; join them, or "
            "put 'waste:' and 'stock:' before those piles"
        )


def _fresh_deal(game: Game, deck: Array) -> Position:
    (state,) = game.deal_decks(deck[None], np.zeros(1))
    state.cards[game.notation.dealt :] = UNSEEN
    return game.notation.position.of_view(game, state)
