"""Reading a position as the player sees it, and saying why if it cannot occur."""

import itertools
import re
from collections.abc import Sequence

from pyragym.envs.compiled.bits import bit_indices, has_bit
from pyragym.envs.core.card_words import (
    TypedCard,
    Word,
    lines_of_repeat,
    list_faults,
    read_card,
    surplus,
)
from pyragym.envs.core.cards import DECK_SIZE, KING
from pyragym.envs.errors import UserError, did_you_mean
from pyragym.envs.games import TELLING_LAYOUTS, Game
from pyragym.envs.notation.deck_lines import card_words, is_prose
from pyragym.envs.solitaire.position import Notation, Position, TypedPosition

LAYOUT = ""  # the label of the words that have none

_LABELS = {"layout": LAYOUT, "waste": "waste", "stock": "stock", "redeals": "redeals"}
_LABELS |= dict.fromkeys(("gone", "seen", "remembered", "removed"), "gone")
_LABELS |= {"redeals left": "redeals", "idle passes": "idle passes"}
_LABEL = re.compile(rf"\b({'|'.join(sorted(_LABELS, key=len, reverse=True))})\b\s*[:=]?", re.I)
_OUTCOME = re.compile(r"(?<=[0-9)])\s+(won|lost .*)\s*$")  # how `describe` ends a game


def sort_words(text: str, notation: Notation) -> dict[str, list[Word]]:
    """The words under each label."""
    parts = _split_at_labels(text, notation.layout.size)
    if not parts.keys() & {"waste", "stock"}:
        parts |= _piles_of_a_fresh_deal(parts.get(LAYOUT, []), notation)
    rows = rows_of(parts.get(LAYOUT, []))
    if notation.layout.is_bottom_up([len(row) for row in rows]):
        parts[LAYOUT] = [word for row in reversed(rows) for word in row]
    return parts


def rows_of(words: Sequence[Word]) -> list[list[Word]]:
    return [list(row) for _, row in itertools.groupby(words, lambda word: word.line)]


def cards_among(words: Sequence[Word]) -> list[Word]:
    return [w for w in words if not w.is_gap and w.text.lower() not in ("empty", "none")]


def _split_at_labels(text: str, slots: int) -> dict[str, list[Word]]:
    parts: dict[str, list[Word]] = {}
    waiting = LAYOUT  # a label with nothing after it takes the next line
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = _OUTCOME.sub("", raw.partition("#")[0])
        first, *labelled = _LABEL.split(line)
        if not parts and is_prose(card_words(first)) and not re.search(r"\?\s+\?", first):
            continue  # a title
        if ":" in first:
            label = first.partition(":")[0].strip()[:20]
            raise UserError(
                f"line {number}: unknown label {label!r}{did_you_mean(label, _LABELS)} "
                "(choices: waste, stock, gone, redeals, idle passes)"
            )
        if words := card_words(first):
            parts.setdefault(waiting, []).extend(Word(word, number) for word in words)
            waiting = LAYOUT
        for label, rest in zip(labelled[::2], labelled[1::2], strict=True):
            name = _LABELS[label.lower()]
            if name in parts and name not in (LAYOUT, "gone"):
                raise UserError(f"line {number}: the {name} is given twice")
            words = [word for word in card_words(rest) if word != "("]
            parts.setdefault(name, []).extend(Word(word, number) for word in words)
            waiting = LAYOUT if words or len(parts.get(LAYOUT, [])) < slots else name
    return parts


def _piles_of_a_fresh_deal(words: list[Word], notation: Notation) -> dict[str, list[Word]]:
    """Only while no card has left them can the piles be told apart without labels."""
    layout, piles = words[: notation.layout.size], words[notation.layout.size :]
    piles = [w for index, w in enumerate(piles) if not _counts(w, len(piles) - index - 1)]
    waste, stock = piles[: notation.waste_size], piles[notation.waste_size :][: notation.stock_size]
    # On two lines, these could be a waste and what is left of the stock.
    if len(layout) + len(piles) not in (notation.dealt, DECK_SIZE) or len(rows_of(stock)) > 1:
        return {}
    return {LAYOUT: layout, "waste": waste, "stock": stock}


def _counts(word: Word, following: int) -> bool:
    return word.text == str(following) and following > KING  # a lower number is a rank


def read_labelled(game: Game, text: str) -> Position:
    parts = sort_words(text, game.notation)
    layout, remaining = _read_layout(game, parts.get(LAYOUT, []))
    if game.notation.stock_size == 0:
        parts.setdefault("stock", [])
    for needed, example in (
        ("waste", "waste: 7s"),
        ("stock", f"stock: {game.notation.stock_size}"),
    ):
        if needed not in parts:
            raise UserError(f"the {needed} is missing; add a line such as {example!r}")
    waste = [word.card() for word in cards_among(parts["waste"])]
    gone = list(filter(None, (word.card() for word in cards_among(parts.get("gone", [])))))
    stock = _read_stock(game, parts["stock"], len(waste))
    if faults := surplus(list(filter(None, [*layout, *waste, *stock, *gone]))):
        placed = ((read_card(word.text), word.line) for words in parts.values() for word in words)
        raise UserError(f"{list_faults(faults)}{lines_of_repeat(placed)}")
    if waste and waste[0] is None:
        raise UserError("the top of the waste is face up, so name it first, as in 'waste: 7s'")
    typed = TypedPosition(layout, remaining, waste, stock, gone, parts)
    return game.notation.position.of_typed(game, typed)


def _read_layout(game: Game, words: Sequence[Word]) -> tuple[list[TypedCard | None], int]:
    layout = game.notation.layout
    cards = [None if word.is_gap else word.card() for word in words[: 2 * layout.size]]
    if len(words) != layout.size:
        hint = "; put 'waste:' and 'stock:' before those piles" if len(words) > layout.size else ""
        raise UserError(
            f"the layout has {len(words)} places, and needs {layout.size}: rows of "
            f"{', '.join(map(str, layout.row_sizes))}, with - for a card that has gone{hint}"
        )
    sizes = tuple(len(row) for row in rows_of(words))
    is_drawn = any(
        len(sizes) == len(known.row_sizes) for known in (layout, *TELLING_LAYOUTS.values())
    )
    if is_drawn and len(set(sizes)) > 1 and sizes != layout.row_sizes:
        raise words[0].refusal(
            f"the rows hold {', '.join(map(str, sizes))} places, and those of {game} hold "
            f"{', '.join(map(str, layout.row_sizes))}, from the top"
        )
    remaining = sum(1 << slot for slot, word in enumerate(words) if not word.is_gap)
    face_down = [cards[s] for s in bit_indices(remaining) if not layout.is_face_up(s, remaining)]
    # A lone name among many face-down cards is likelier a slip than knowledge.
    has_lone_name = len(face_down) > 3 and face_down.count(None) == len(face_down) - 1
    for slot, (word, card) in enumerate(zip(words, cards, strict=True)):
        covers, where = bit_indices(layout.covers[slot] & remaining), layout.name_slot(slot)
        is_face_up = layout.is_face_up(slot, remaining)
        if not has_bit(remaining, slot):
            if covers:
                raise word.refusal(
                    f"{where} has gone, but {layout.name_slot(covers[0])} lies on it"
                )
        elif card is None and is_face_up:
            raise word.refusal(f"{where} must be face up; name it, or write - if it has gone")
        elif card is not None and has_lone_name and not is_face_up:
            raise word.refusal(
                f"{where} is still covered, so it is face down; write ? for {card}, "
                "or name more of the face-down cards"
            )
    return cards, remaining


def _read_stock(game: Game, words: Sequence[Word], waste_size: int) -> list[TypedCard | None]:
    """A count, and any cards that are known from the top: "23", "7s 24" or "7 9 (24)"."""
    words = [word for word in cards_among(words) if word.text.lower() not in ("cards", "left")]
    if not words:
        return []
    counts = [word for word in words if word.text.startswith("(")]
    # A number that is too low to count the other words is a rank.
    counts = counts or [w for w in words if w.text.isdecimal() and float(w.text) >= len(words) - 1]
    is_whole_stock = game.notation.layout.size + waste_size + len(words) == game.notation.dealt
    if not counts and is_whole_stock:
        counts = [Word(str(len(words)), words[0].line)]
    if len(counts) != 1:
        raise words[0].refusal("give the stock's count once, in brackets, as in 'stock: 7 (24)'")
    size = counts[0].number("the stock's count", game.notation.stock_size)
    known = [word.card() for word in words if word is not counts[0]]
    if len(known) > size:
        raise words[0].refusal(f"the stock has a count of {size}, but {len(known)} cards are named")
    return [*known, *[None] * (size - len(known))]
