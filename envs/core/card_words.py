"""Cards as people type them: `Td`, `10D`, `10♦`, "ten of diamonds", or a rank alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import RANK_NAMES, RANKS, SUIT_NAMES, UNSEEN
from pyragym.envs.errors import UserError, did_you_mean

_RANKS = {name.lower(): rank for rank, name in enumerate(RANK_NAMES) if rank}
_RANKS |= {str(rank): rank for rank in range(1, RANKS + 1)}
_SUIT_SIGNS = "♣♦♥♠♧♢♡♤"
_SUITS = {sign: index % 4 for index, sign in enumerate(SUIT_NAMES + _SUIT_SIGNS)}
# Emoji selectors, zero-width marks, stray BOMs, and the end-of-file mark of DOS.
_INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b-\u200f\u2060\ufeff\x1a]")
_LONE_SUIT = re.compile(rf"(?<![^\s,;])(1?\w) ([{_SUIT_SIGNS}])(?![^\s,;])")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
_SPELLED_OUT = re.compile(
    rf"\b({'|'.join([*_RANK_WORDS, *_RANKS])})[ _-]+of[ _-]+(club|diamond|heart|spade)s?\b", re.I
)
_WORD = re.compile(r"""[^\s,;|"'“”‘’\[\]]+""")  # noqa: RUF001
_GONE, _UNKNOWN = re.compile("[-\u2010-\u2015\u2212]{1,3}"), re.compile(r"\?{1,3}")
_MOST_FAULTS = 6


class TypedCard(NamedTuple):
    rank: int
    suit: int | None = None

    def __str__(self) -> str:
        return RANK_NAMES[self.rank] + ("" if self.suit is None else SUIT_NAMES[self.suit])

    def could_be(self, other: "TypedCard") -> bool:
        has_no_suit = self.suit is None or other.suit is None
        return self.rank == other.rank and (has_no_suit or self.suit == other.suit)


_CARDS = {name: TypedCard(rank) for name, rank in _RANKS.items()} | {
    word: TypedCard(rank, suit)
    for name, rank in (_RANKS | {"0": 10}).items()  # a 0 alone could also be an empty pile
    for sign, suit in _SUITS.items()
    for word in (name + sign, sign + name)
}


def typed(card: int) -> TypedCard:
    return TypedCard(*divmod(int(card), 4))


def as_it_looks(text: str) -> str:
    """Without invisible marks, and with plain letters and spaces in place of their lookalikes."""
    # One at a time, since normalising a long run of accents takes quadratic time.
    return _INVISIBLE.sub("", "".join(unicodedata.normalize("NFKC", char) for char in text))


def split_words(text: str) -> list[str]:
    if not text.isascii() or "\x1a" in text:
        text = _LONE_SUIT.sub(r"\1\2", as_it_looks(text))
    return _WORD.findall(_SPELLED_OUT.sub(_abbreviation, text) if "of" in text.lower() else text)


def _abbreviation(card: re.Match[str]) -> str:
    rank = card[1].lower()
    return (RANK_NAMES[_RANK_WORDS.index(rank) + 1] if rank in _RANK_WORDS else rank) + card[2][0]


def read_card(word: str) -> TypedCard | None:
    return _CARDS.get(word.lower())


def require_card(word: str) -> TypedCard:
    card = read_card(word)
    if card is None:
        ranks = [*RANK_NAMES[1:], "10"]
        names = [rank + suit for rank in ranks for suit in ("", *SUIT_NAMES)]
        raise UserError(
            f"{word[:20]!r} is not a card{did_you_mean(word, names)} "
            f"(a rank from {RANK_NAMES[1:]}, then perhaps a suit from {SUIT_NAMES})"
        )
    return card


class Word(NamedTuple):
    """A word of a typed position, which can name its line in an error."""

    text: str
    line: int

    @property
    def is_gap(self) -> bool:
        return bool(_GONE.fullmatch(self.text))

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


def surplus(cards: Sequence[TypedCard]) -> list[str]:
    """What no single deck could hold."""
    named = Counter(card for card in cards if card.suit is not None)
    doubled = {card: count for card, count in named.items() if count > 1}
    ranks = Counter(TypedCard(card.rank) for card in cards)
    explained = {card.rank for card in doubled}
    crowded = {rank: n for rank, n in ranks.items() if n > 4 and rank.rank not in explained}
    return [f"{card} appears {_times(count)}" for card, count in (doubled | crowded).items()]


def lines_of_repeat(cards: Iterable[tuple[TypedCard | None, int]]) -> str:
    """Where the first card that is doubled stands, given each card with its line."""
    first_lines: dict[TypedCard, int] = {}
    for card, line in cards:
        if card and card.suit is not None:
            if card in first_lines:
                both = f"line {first_lines[card]} and " if first_lines[card] != line else ""
                return f" (see {both}line {line} for {card})"
            first_lines[card] = line
    return ""


def shortage(cards: Sequence[TypedCard]) -> list[str]:
    """What a whole deck would have as well."""
    faults = []
    for rank in range(1, RANKS + 1):
        suits = [card.suit for card in cards if card.rank == rank]
        if None not in suits:
            faults += [f"{TypedCard(rank, s)} is missing" for s in range(4) if s not in suits]
        elif len(suits) < 4:
            faults.append(f"{TypedCard(rank)} appears only {_times(len(suits))}")
    return faults


def list_faults(faults: Sequence[str]) -> str:
    if len(faults) > _MOST_FAULTS:
        faults = [*faults[: _MOST_FAULTS - 1], f"there are {len(faults) - _MOST_FAULTS + 1} more"]
    return ", and ".join(filter(None, [", ".join(faults[:-1]), faults[-1]]))


def with_suits(cards: Sequence[TypedCard | None]) -> Array:
    """Card codes, in which a rank alone takes a suit that is spare. There must be no surplus."""
    taken, codes = set(cards), []
    for card in cards:
        if card is not None and card.suit is None:
            card = next(c for suit in range(4) if (c := TypedCard(card.rank, suit)) not in taken)
            taken.add(card)
        codes.append(UNSEEN if card is None else 4 * card.rank + (card.suit or 0))
    return np.array(codes, np.int8)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
