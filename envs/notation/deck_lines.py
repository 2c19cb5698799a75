"""One line of a typed deck: its cards, its label and its count, or else a title."""

import re
from typing import NamedTuple

from pyragym.envs.core.card_words import TypedCard, read_card, require_card, split_words
from pyragym.envs.errors import UserError

LONGEST_LINE = 10_000
STOCK, WASTE = "stock", "waste"
TALON, FOUNDATIONS = "talon", "foundations"  # the same two, as a board names them
IN_PROGRESS = "only solve and advise take a game in progress"

_OF_A_POSITION = ("gone", "seen", "remembered", "removed", "redeals", "redeals left", "idle passes")
_PILE_NAMES = {name: name for name in (STOCK, WASTE, TALON, FOUNDATIONS)}
_PILE_NAMES |= {"draw": STOCK, "discard": WASTE, "hole": FOUNDATIONS, "foundation": FOUNDATIONS}
_PILE_LABEL = re.compile(
    rf"({'|'.join(_PILE_NAMES)})(?: ?pile)?(?: ?\(([0-9]{{1,2}})(?: cards)?\)| ([1-9][0-9]))?"
)
_EMPTY_PILE = re.compile(r"((pile|column)? ?[0-9]* ?:)? ?-{0,2}")
_NUMBERING = re.compile(r"^\s*[0-9]+[.):](?=\s|$)")
_COUNT = re.compile(r"\(?(1[4-9]|[2-9][0-9])( cards)?\)?", re.IGNORECASE)  # up to 13, it is a rank
_LONGEST_HEADING = 12  # words; a longer line between two decks is a deck gone wrong

_JOINER = re.compile(r"[-\u2010-\u2015/_.+>]+")
_FEWEST_JOINED_RANKS = 8  # fewer, without suits, could be a date
_SUITED = "(1?0|1[123]?|[2-9atjqk])[cdhs♣♦♥♠]|[cdhs♣♦♥♠](10|[2-9atjqk])|[\U0001f0a1-\U0001f0de]"
_RUN_TOGETHER = re.compile(
    rf"(?:{_SUITED}){{2,}}+|(?![0-9]*$)(?:10|[2-9atjqk]){{{_FEWEST_JOINED_RANKS},}}+", re.IGNORECASE
)


class Line(NamedTuple):
    number: int
    label: str
    cards: list[TypedCard]
    announced: int = 0  # how many cards it says there are, from here on

    @property
    def names_a_pile(self) -> bool:
        return self.label in _PILE_NAMES


def where_are(lines: list[Line]) -> str:
    first, last = lines[0].number, lines[-1].number
    return f"line {first}" if first == last else f"lines {first} to {last}"


def read_line(number: int, raw: str, may_be_title: bool, is_first: bool) -> Line | None:
    """None for a line that says nothing about the deck."""
    if len(raw) > LONGEST_LINE:
        raise UserError(f"line {number}: it is over the limit of {LONGEST_LINE:,} characters")
    text = _NUMBERING.sub("", raw.partition("#")[0])
    label, announced, words = _split_label(text)
    if label in _OF_A_POSITION and words:
        raise UserError(f"line {number}: a deck has no {label!r}; {IN_PROGRESS}")
    line = Line(number, label, [], announced)
    if count := _COUNT.fullmatch(" ".join(words)):
        is_deal_number = may_be_title and label and not line.names_a_pile
        return None if is_deal_number else line._replace(announced=int(count[1]))
    if may_be_title and not line.names_a_pile and _is_title(text, label, words, is_first):
        return None
    for place, word in enumerate(words, 1):
        try:
            line.cards.append(require_card(word))
        except UserError as error:
            raise UserError(f"line {number}, card {place}: {error}") from None
    return line if words or line.names_a_pile else None


def is_empty_pile(raw: str) -> bool:
    text = " ".join(raw.partition("#")[0].lower().split())
    return bool(text and _EMPTY_PILE.fullmatch(text))


def card_words(text: str) -> list[str]:
    """The words, with those such as 5s-Ad-6s split into their cards."""
    words = split_words(text)
    return [part for word in words for part in _unjoined(word)] if _JOINER.search(text) else words


def _unjoined(word: str) -> list[str]:
    parts = list(filter(None, _JOINER.split(word)))
    cards = list(filter(None, map(read_card, parts)))
    suited = sum(card.suit is not None for card in cards)
    return parts if suited > 1 or len(cards) >= _FEWEST_JOINED_RANKS else [word]


def is_prose(words: list[str]) -> bool:
    """Whether these are a title or a label, and not cards with a slip among them."""
    others = [word for word in words if read_card(word) is None]
    if any(_RUN_TOGETHER.fullmatch(word) for word in others):
        return False
    # Two letters may be a mistyped card, unless they are from a script with short words.
    has_a_real_word = any(
        (len(word) > 2 and not re.fullmatch("10.", word)) or (word.isalpha() and not word.isascii())
        for word in others
    )
    return has_a_real_word and len(words) - len(others) <= len(others) + 2


def _split_label(text: str) -> tuple[str, int, list[str]]:
    """The label, any count in it, and the words after it."""
    label, colon, rest = text.rpartition(":")
    if pile := _PILE_LABEL.fullmatch(" ".join(split_words(label if colon else text)).lower()):
        words = card_words(rest) if colon else []
        return _PILE_NAMES[pile[1]], int(pile[2] or pile[3] or 0), words
    if label.strip() and not is_prose(card_words(label)):
        return "", 0, card_words(text)
    return label.strip().lower(), 0, card_words(rest)


def _is_title(text: str, label: str, words: list[str], is_first: bool) -> bool:
    if label and len(words) <= 2 and not label.startswith("row") and all(map(str.isdecimal, words)):
        return True  # such as "Deal: 7"
    is_heading = len(words) <= _LONGEST_HEADING or is_first
    return is_heading and not all(map(read_card, words)) and is_prose(card_words(text))
