"""Reading a position as the player sees it, and saying why if it cannot occur."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pyragym.envs.card_words import (
    TypedCard,
    lines_of_repeat,
    list_faults,
    read_card,
    require_card,
    split_words,
    surplus,
)
from pyragym.envs.cards import DECK_SIZE
from pyragym.envs.decks import is_prose
from pyragym.envs.errors import UserError, did_you_mean
from pyragym.envs.games import Game
from pyragym.envs.intrinsics import bit_indices, has_bit
from pyragym.envs.positions import Position
from pyragym.envs.pyramid.rules import IDLE_PASS_LIMIT, UNLIMITED
from pyragym.envs.solitaire import ALL_SLOTS, SLOTS
from pyragym.envs.typed_moves import name_slot
from pyragym.envs.worlds import ways_to_have_gone

MOST_BYTES = 2**20

_LABELS = {"layout": "", "waste": "waste", "stock": "stock", "redeals": "redeals"}
_LABELS |= dict.fromkeys(("gone", "seen", "remembered", "removed"), "gone")
_LABELS |= {"redeals left": "redeals", "idle passes": "idle passes"}
_LABEL = re.compile(rf"\b({'|'.join(sorted(_LABELS, key=len, reverse=True))})\b\s*[:=]?", re.I)
_GONE, _UNKNOWN = re.compile("[-\u2010-\u2015\u2212]{1,3}"), re.compile(r"\?{1,3}")


class _Word(NamedTuple):
    text: str
    line: int

    def refusal(self, reason: str) -> UserError:
        return UserError(f"line {self.line}: {reason}")

    def card(self) -> TypedCard | None:
        if _UNKNOWN.fullmatch(self.text):
            return None
        try:
            return require_card(self.text)
        except UserError as error:
            raise self.refusal(str(error)) from None

    def number(self, what: str, most: int) -> int:
        digits = self.text.strip("()")
        if not (re.fullmatch("[0-9]{1,4}", digits) and int(digits) <= most):
            raise self.refusal(f"{what} must be from 0 to {most}, not {self.text[:20]!r}")
        return int(digits)


def read_position(game: Game, text: str) -> Position:
    if not isinstance(text, str):
        raise UserError(f"a position is text, not {type(text).__name__}")
    if len(text) > MOST_BYTES:
        raise UserError(f"the position is over the limit of {MOST_BYTES >> 20} MB")
    parts, is_pyramid = _split(text), game.family.name == "pyramid"
    layout, remaining = _read_layout(game, parts.get("", []))
    for needed, example in (("waste", "waste: 7s"), ("stock", "stock: 23")):
        if needed not in parts:
            raise UserError(f"the {needed} is missing; add a line such as {example!r}")
    waste = [word.card() for word in _cards_of(parts["waste"])]
    gone = list(filter(None, (word.card() for word in _cards_of(parts.get("gone", [])))))
    stock = _read_stock(game, parts["stock"])
    if faults := surplus(list(filter(None, [*layout, *waste, *stock, *gone]))):
        placed = ((read_card(word.text), word.line) for words in parts.values() for word in words)
        raise UserError(f"{list_faults(faults)}{lines_of_repeat(placed)}")
    if (waste and waste[0] is None) or not (waste or is_pyramid):
        raise UserError("the top of the waste is face up, so name it first, as in 'waste: 7s'")

    cursor, emptied = DECK_SIZE - len(stock), bit_indices(ALL_SLOTS & ~remaining)
    cards = [*layout, *[None] * (cursor - SLOTS), *stock]
    in_play = waste if is_pyramid else waste[:1]
    gone += filter(None, waste[len(in_play) :])
    first_waste = cursor - len(in_play)
    if first_waste < SLOTS:
        raise UserError(
            f"the stock and the waste hold {len(stock) + len(waste)} cards; 24 are dealt"
        )
    cards[first_waste:cursor] = in_play[::-1]
    emptied += range(SLOTS, first_waste)
    if len(gone) > len(emptied):
        raise UserError(
            f"{len(gone)} cards are named as gone, but with this layout and stock only "
            f"{len(emptied)} can have gone"
        )
    for place, card in zip(emptied, gone, strict=False):
        cards[place] = card
    if not is_pyramid:
        _read_redeals(game, parts)
        return Position(game, tuple(cards), remaining, cursor, top=first_waste)
    remaining |= (1 << DECK_SIZE) - (1 << first_waste)
    redeals, idle = _read_redeals(game, parts)
    idle = int(not emptied) if idle is None else idle
    position = Position(game, tuple(cards), remaining, cursor, 0, redeals, idle)
    ways_to_have_gone(position)  # refuses cards that cannot have left in pairs
    return position


def _split(text: str) -> dict[str, list[_Word]]:
    """The words under each label. Those before any label on their line are the layout's."""
    parts: dict[str, list[_Word]] = {}
    waiting = ""  # a label with nothing after it takes the next line
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = raw.partition("#")[0]
        first, *labelled = _LABEL.split(line)
        if not parts and is_prose(split_words(first)) and not re.search(r"\?\s+\?", first):
            continue  # a title
        if ":" in first:
            label = first.partition(":")[0].strip()[:20]
            raise UserError(
                f"line {number}: unknown label {label!r}{did_you_mean(label, _LABELS)} "
                "(choices: waste, stock, gone, redeals, idle passes)"
            )
        if words := split_words(first):
            parts.setdefault(waiting, []).extend(_Word(word, number) for word in words)
            waiting = ""
        for label, rest in zip(labelled[::2], labelled[1::2], strict=True):
            name = _LABELS[label.lower()]
            if name in parts and name not in ("", "gone"):
                raise UserError(f"line {number}: the {name} is given twice")
            words = [word for word in split_words(rest) if word != "("]
            parts.setdefault(name, []).extend(_Word(word, number) for word in words)
            waiting = "" if words or len(parts.get("", [])) < SLOTS else name
    return parts


def _cards_of(words: Sequence[_Word]) -> list[_Word]:
    return [
        w for w in words if not _GONE.fullmatch(w.text) and w.text.lower() not in ("empty", "none")
    ]


def _read_layout(game: Game, words: Sequence[_Word]) -> tuple[list[TypedCard | None], int]:
    cards = [None if _GONE.fullmatch(word.text) else word.card() for word in words[: 2 * SLOTS]]
    if len(words) != SLOTS:
        raise UserError(
            f"the layout has {len(words)} places, and needs {SLOTS}: rows of "
            f"{', '.join(map(str, game.family.rules.ROW_SIZES))}, with - for a card that has gone"
        )
    lines = [word.line for word in words]
    sizes = tuple(lines.count(line) for line in dict.fromkeys(lines))
    if len(sizes) in (4, 7) and len(set(sizes)) > 1 and sizes != game.family.rules.ROW_SIZES:
        raise words[0].refusal(
            f"the rows hold {', '.join(map(str, sizes))} places, and those of {game.preset} hold "
            f"{', '.join(map(str, game.family.rules.ROW_SIZES))}, from the top"
        )
    remaining = sum(1 << slot for slot, word in enumerate(words) if not _GONE.fullmatch(word.text))
    for slot, (word, card) in enumerate(zip(words, cards, strict=True)):
        covers, where = (
            bit_indices(game.family.rules.COVERS[slot] & remaining),
            name_slot(game, slot),
        )
        is_face_up = game.family.name == "pyramid" or not covers
        if not has_bit(remaining, slot):
            if covers:
                raise word.refusal(f"{where} has gone, but {name_slot(game, covers[0])} lies on it")
        elif card is None and is_face_up:
            raise word.refusal(f"{where} must be face up; name it, or write - if it has gone")
        elif card is not None and not is_face_up:
            raise word.refusal(f"{where} is still covered, so it is face down; write ? for {card}")
    return cards, remaining


def _read_stock(game: Game, words: Sequence[_Word]) -> list[TypedCard | None]:
    """A count, and any cards that are known from the top: "23", "7s 24" or "7 9 (24)"."""
    counts = [word for word in words if word.text.startswith("(")]
    counts = counts or [word for word in words if word.text.isdecimal()]
    words = [word for word in _cards_of(words) if word.text.lower() not in ("cards", "left")]
    if not words:
        return []
    if len(counts) != 1:
        raise words[0].refusal("give the stock's count once, in brackets, as in 'stock: 7 (24)'")
    size = counts[0].number("the stock's count", game.family.rules.STOCK_SIZE)
    known = [word.card() for word in words if word is not counts[0]]
    if len(known) > size:
        raise words[0].refusal(f"the stock has a count of {size}, but {len(known)} cards are named")
    if game.family.name == "tripeaks" and any(known):
        raise words[0].refusal("the stock lies face down, so give only its count")
    if size and game.options.get("open_stock") and not any(known[:1]):
        raise words[0].refusal(
            f"the stock's top card lies face up, so name it, as in 'stock: 7s ({size})'; "
            "if yours lies face down, add --rule open_stock=false"
        )
    return [*known, *[None] * (size - len(known))]


def _read_redeals(game: Game, parts: dict[str, list[_Word]]) -> tuple[int, int | None]:
    allowed, idle = game.options.get("redeals", 0), None
    for name in ("redeals", "idle passes"):
        for word in parts.get(name, [])[1:]:
            raise word.refusal(f"give one number for the {name}, not also {word.text[:20]!r}")
    for word in parts.get("idle passes", []):
        idle = word.number("the idle passes", IDLE_PASS_LIMIT)
    if allowed == "unlimited":
        return UNLIMITED, idle
    for word in parts.get("redeals", []):
        return word.number(f"the redeals left in {game}", allowed), idle
    return allowed, idle
