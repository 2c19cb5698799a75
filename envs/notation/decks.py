"""Decks as people have them: on one line, or drawn as a layout."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.card_words import (
    TypedCard,
    lines_of_repeat,
    list_faults,
    read_card,
    require_card,
    shortage,
    split_words,
    surplus,
    with_suits,
)
from pyragym.envs.core.cards import DECK_SIZE, format_deck
from pyragym.envs.errors import UserError
from pyragym.envs.files import label_of, read_text
from pyragym.envs.games import layouts

MOST_BYTES = 64 * 2**20  # about 400,000 decks
LONGEST_LINE = 10_000

SLOTS = 28
_PILE_PLACES = {"stock": (SLOTS, SLOTS + 1), "waste": (SLOTS,)}
_LONGEST_HEADING = 12  # words; a longer line between two decks is a deck gone wrong
_NUMBERING = re.compile(r"^\s*[0-9]+[.):](?=\s|$)")
_COUNT = re.compile(r"\(?(1[4-9]|[2-9][0-9])( cards)?\)?", re.IGNORECASE)  # up to 13, it is a rank
_RUN_TOGETHER = re.compile(r"((1?0|[2-9atjqk])[cdhs♣♦♥♠]){2,}", re.IGNORECASE)


class _Line(NamedTuple):
    number: int
    label: str
    cards: list[TypedCard]
    announced: int = 0  # in place of cards: how many follow


def read_decks(name: str, family: str | None = None) -> dict[int, str]:
    """The decks of a file, or of standard input for "-", by the line on which each starts."""
    text = read_text(name, MOST_BYTES)
    try:
        decks = {line: format_deck(deck) for line, deck in find_decks(text, family)}
    except UserError as error:
        raise UserError(f"{label_of(name)}, {error}") from None
    if not decks:
        raise UserError(f"{label_of(name)} holds no deck; write 52 cards, such as 'As Td ...'")
    return decks


def parse_deck(deck: object, family: str | None = None) -> Array:
    """One deck, from text or from a list of card names."""
    if not isinstance(deck, str):
        if not isinstance(deck, Iterable):
            raise UserError(f"a deck is text such as 'As Td ...', not {type(deck).__name__}")
        deck = " ".join(map(str, deck))
    if len(deck) > MOST_BYTES:
        raise UserError(f"the deck is over the limit of {MOST_BYTES >> 20} MB")
    found = dict(find_decks(deck, family))
    if len(found) > 1:
        raise UserError(f"line {list(found)[1]}: a second deck starts here; give only one")
    if not found:
        raise UserError("a deck needs 52 different cards, not 0, such as 'As Td ...'")
    return next(iter(found.values()))


def find_decks(text: str, family: str | None = None) -> Iterator[tuple[int, Array]]:
    """Each deck with its first line. A deck ends with the line that holds its 52nd card."""
    pending: list[_Line] = []
    count, is_first = 0, True
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = _read_line(number, raw, may_be_title=not pending, is_first=is_first)
        if line is None:
            continue
        if pending and count + len(line.cards) > DECK_SIZE and len(line.cards) > SLOTS:
            _join(pending, family)  # this line is a deck of its own, so the last one was short
        pending.append(line)
        count += len(line.cards)
        if count >= DECK_SIZE:
            yield pending[0].number, _join(pending, family)
            pending, count, is_first = [], 0, False
    if pending:
        _join(pending, family)


def _read_line(number: int, raw: str, may_be_title: bool, is_first: bool) -> _Line | None:
    if len(raw) > LONGEST_LINE:
        raise UserError(f"line {number}: it is over the limit of {LONGEST_LINE:,} characters")
    text = _NUMBERING.sub("", raw.partition("#")[0])
    label, _, rest = text.rpartition(":")
    if not is_prose(split_words(label)):
        label, rest = "", text
    words = split_words(rest)
    cards = [read_card(word) for word in words]
    if (count := _COUNT.fullmatch(" ".join(words))) and not may_be_title:
        return _Line(number, label.strip().lower(), [], int(count[1]))
    is_heading = len(words) <= _LONGEST_HEADING or is_first
    if may_be_title and is_heading and None in cards and is_prose(split_words(text)):
        return None
    if may_be_title and count:
        return None
    if may_be_title and label and len(words) <= 2 and not label.strip().lower().startswith("row"):
        return None  # such as "Deal: 7"
    for place, word in enumerate(words if None in cards else (), 1):
        try:
            require_card(word)
        except UserError as error:
            raise UserError(f"line {number}, card {place}: {error}") from None
    return _Line(number, label.strip().lower(), list(filter(None, cards))) if cards else None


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


def _join(lines: list[_Line], family: str | None) -> Array:
    cards = [card for line in lines for card in line.cards]
    first, last = lines[0].number, lines[-1].number
    where = f"line {first}" if first == last else f"lines {first} to {last}"
    if (
        len(cards) != DECK_SIZE
        or len(set(cards)) != DECK_SIZE
        or any(c.suit is None for c in cards)
    ):
        faults = surplus(cards) + shortage(cards)
        if faults:
            size = f"a deck needs 52 different cards, not {len(cards)}: "
            size = "" if len(cards) == DECK_SIZE else size
            placed = ((card, line.number) for line in lines for card in line.cards)
            repeats = lines_of_repeat(placed) if first != last else ""
            raise UserError(f"{where}: {size}{list_faults(faults)}{repeats}")
    _check_counts(lines)
    lines = _top_row_first(lines)
    _check_order(lines, where, family)
    return with_suits([card for line in lines for card in line.cards])


def _check_counts(lines: list[_Line]) -> None:
    for index, line in enumerate(lines):
        following = list(itertools.accumulate(len(later.cards) for later in lines[index:]))
        if line.announced and line.announced not in following:
            raise UserError(
                f"line {line.number}: {line.announced} is no card, nor the count of those that "
                f"follow ({following[-1]})"
            )


def _top_row_first(lines: list[_Line]) -> list[_Line]:
    for layout in layouts().values():
        rows = len(layout.row_sizes)
        if layout.is_bottom_up([len(line.cards) for line in lines[:rows]]):
            return [*reversed(lines[:rows]), *lines[rows:]]
    return lines


def _check_order(lines: list[_Line], where: str, family: str | None) -> None:
    """A drawing that does not start at the top would make a whole deck, but the wrong one."""
    sizes, place = tuple(len(line.cards) for line in lines), 0
    shapes = {name: layout.row_sizes for name, layout in layouts().items()}
    for name, shape in shapes.items():
        runs = [sizes[at : at + len(shape)] for at in range(len(sizes))]
        if shape in runs[1:] or shape[::-1] in runs:
            raise UserError(f"{where}: draw the layout first, from its top row, and then the stock")
        if runs[0] == shape and family in shapes and family != name:
            raise UserError(f"{where}: this is drawn as a {name} layout, but the game is {family}")
    for line in lines:
        if place not in _PILE_PLACES.get(line.label, (place,)):
            raise UserError(
                f"line {line.number}: the {line.label} comes after {place} cards; "
                "write the layout's 28 first, then any waste card, then the stock from its top"
            )
        place += len(line.cards)
