"""Sorting the words of a typed position into its layout, waste, stock and so on."""

import itertools
import re
from collections.abc import Sequence

from pyragym.envs.core.card_words import Word
from pyragym.envs.core.cards import DECK_SIZE, KING
from pyragym.envs.errors import UserError, did_you_mean
from pyragym.envs.notation.deck_lines import card_words, is_prose
from pyragym.envs.solitaire.position import Notation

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
