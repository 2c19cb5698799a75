"""Decks as people have them: on one line, drawn as a layout, or as a board of piles."""

import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.card_words import (
    lines_of_repeat,
    list_faults,
    read_card,
    require_card,
    shortage,
    split_words,
    surplus,
    with_suits,
)
from pyragym.envs.core.cards import ALL_CARDS, DECK_SIZE, format_deck
from pyragym.envs.errors import UserError
from pyragym.envs.files import label_of, read_text
from pyragym.envs.games import Game
from pyragym.envs.notation.deck_order import (
    BOARD_LABELS,
    Line,
    board_cards,
    drawn_cards,
    is_board,
    piles_of,
    where_are,
)
from pyragym.envs.solitaire.family import Notation

MOST_BYTES = 64 * 2**20  # about 400,000 decks
LONGEST_LINE = 10_000

_LONGEST_PART = 28  # cards; a longer line that overfills a deck is the start of the next
_LONGEST_HEADING = 12  # words; a longer line between two decks is a deck gone wrong
_NUMBERING = re.compile(r"^\s*[0-9]+[.):](?=\s|$)")
_COUNT = re.compile(r"\(?(1[4-9]|[2-9][0-9])( cards)?\)?", re.IGNORECASE)  # up to 13, it is a rank
_RUN_TOGETHER = re.compile(r"((1?0|[2-9atjqk])[cdhs♣♦♥♠]){2,}", re.IGNORECASE)


def read_decks(name: str, game: Game | None = None) -> dict[int, str]:
    """The decks of a file, or of standard input for "-", by the line on which each starts."""
    text = read_text(name, MOST_BYTES)
    try:
        decks = {line: format_deck(deck) for line, deck in find_decks(text, game)}
    except UserError as error:
        raise UserError(f"{label_of(name)}, {error}") from None
    if not decks:
        raise UserError(f"{label_of(name)} holds no deck; write 52 cards, such as 'As Td ...'")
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
    """Each deck with its first line. A deck ends with its 52nd card, or a board's last pile."""
    pending: list[Line] = []
    notation = game.notation if game and game.has_notation else None
    count, is_first = 0, True
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = _read_line(number, raw, may_be_title=not pending, is_first=is_first)
        if line is None:
            continue
        if pending and count + len(line.cards) > DECK_SIZE and len(line.cards) > _LONGEST_PART:
            _join(pending, notation)  # this line is a deck of its own, so the last one was short
        pending.append(line)
        count += len(line.cards)
        if count >= DECK_SIZE or _is_whole_board(pending, notation):
            yield pending[0].number, _join(pending, notation)
            pending, count, is_first = [], 0, False
    if pending:
        _join(pending, notation)


def _read_line(number: int, raw: str, may_be_title: bool, is_first: bool) -> Line | None:
    if len(raw) > LONGEST_LINE:
        raise UserError(f"line {number}: it is over the limit of {LONGEST_LINE:,} characters")
    text = _NUMBERING.sub("", raw.partition("#")[0])
    label, _, rest = text.rpartition(":")
    if label.strip() and not is_prose(split_words(label)):
        label, rest = "", text
    label, words = label.strip().lower(), split_words(rest)
    may_be_title &= label not in BOARD_LABELS
    cards = [read_card(word) for word in words]
    if (count := _COUNT.fullmatch(" ".join(words))) and not may_be_title:
        return Line(number, label, [], int(count[1]))
    is_heading = len(words) <= _LONGEST_HEADING or is_first
    if may_be_title and is_heading and None in cards and is_prose(split_words(text)):
        return None
    if may_be_title and count:
        return None
    if may_be_title and label and len(words) <= 2 and not label.startswith("row"):
        return None  # such as "Deal: 7"
    for place, word in enumerate(words if None in cards else (), 1):
        try:
            require_card(word)
        except UserError as error:
            raise UserError(f"line {number}, card {place}: {error}") from None
    return Line(number, label, list(filter(None, cards))) if cards else None


def is_prose(words: list[str]) -> bool:
    """Whether these are a title or a label, and not cards with a slip among them."""
    cards = [read_card(word) for word in words]
    others = [word for word, card in zip(words, cards, strict=True) if card is None]
    if any(_RUN_TOGETHER.fullmatch(word) for word in others):
        return False
    # Two letters may be a mistyped card, unless they are from a script with short words.
    long_words = [word for word in others if len(word) > 2 and not re.fullmatch("10.", word)]
    has_a_real_word = any(word.isalpha() and not word.isascii() for word in others) or bool(
        long_words
    )
    return has_a_real_word and len(words) - len(others) <= len(others) + 2


def _is_whole_board(lines: list[Line], notation: Notation | None) -> bool:
    piles = notation.layout.piles() if notation and is_board(lines) else []
    return bool(piles) and len(piles_of(lines)) == len(piles)


def _join(lines: list[Line], notation: Notation | None) -> Array:
    if is_board(lines):
        cards = board_cards(lines, notation)
        _check_cards(lines, surplus(cards))
        deck = with_suits(cards)  # a short stock leaves out cards, which never show
        return np.append(deck, np.setdiff1d(ALL_CARDS, deck))
    cards = [card for line in lines for card in line.cards]
    if (
        len(cards) != DECK_SIZE
        or len(set(cards)) != DECK_SIZE
        or any(c.suit is None for c in cards)
    ):
        size = f"a deck needs 52 different cards, not {len(cards)}: "
        _check_cards(
            lines, surplus(cards) + shortage(cards), "" if len(cards) == DECK_SIZE else size
        )
    _check_counts(lines)
    return with_suits(drawn_cards(lines, notation))


def _check_cards(lines: list[Line], faults: list[str], lead: str = "") -> None:
    if faults:
        placed = ((card, line.number) for line in lines for card in line.cards)
        repeats = lines_of_repeat(placed) if len(lines) > 1 else ""
        raise UserError(f"{where_are(lines)}: {lead}{list_faults(faults)}{repeats}")


def _check_counts(lines: list[Line]) -> None:
    for index, line in enumerate(lines):
        following = list(itertools.accumulate(len(later.cards) for later in lines[index:]))
        if line.announced and line.announced not in following:
            raise UserError(
                f"line {line.number}: {line.announced} is no card, nor the count of those that "
                f"follow ({following[-1]})"
            )
