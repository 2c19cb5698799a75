"""Cards and solitaire moves as plain objects.

Listing the moves would be most of a simple heuristic's time. So compiled code finds their cards,
for many views at once, and packs them into numbers, by which the objects are cached.
"""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np

from pyragym.envs.compiled.bits import has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Direct, States, entry, inline
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, UNSEEN, card_name, rank_of
from pyragym.envs.core.state import OwnState, State
from pyragym.envs.solitaire.layout import MOST_SLOTS

_CODE_BITS, _CARD_BITS = 6, 12  # of a packed card: its code, and then its slot plus 1
_ACTIONS = 64  # more than any game has


@dataclass(frozen=True)
class Card:
    rank: int | None  # 1 (ace) to 13 (king), or None while it is face down
    name: str  # such as "Td", or "??"
    slot: int | None = None  # its place in the layout, if it is there

    def __str__(self) -> str:
        return self.name


_CARDS = {
    (code, slot): Card(rank_of(code) or None, card_name(code), slot)
    for code in (UNSEEN, *range(FIRST_CARD, FIRST_CARD + DECK_SIZE))
    for slot in (None, *range(MOST_SLOTS))
}


def make_card(code: int, slot: int | None = None) -> Card:
    return _CARDS[code, slot]


@dataclass(frozen=True)
class Move:
    action: int
    name: str  # such as "pair 6d 7s", "play 9h" or "draw"
    cards: tuple[Card, ...] = ()  # those that it removes
    frees: tuple[Card, ...] = ()  # the layout cards that it leaves uncovered

    @property
    def kind(self) -> str:
        return self.name.split()[0]

    def __str__(self) -> str:
        return self.name


class MoveRules(NamedTuple, Generic[OwnState]):
    kinds: tuple[str, ...]
    # A kernel: (view, legal action) -> the move's index in `kinds`, the places that it empties, the
    # slots that it frees, and all the layout's slots.
    effect: Callable[[OwnState, int], tuple[int, int, int, int]]


def list_moves(rules: MoveRules, views: States) -> list[list[Move]]:
    """The legal moves of each view."""
    packed, ends = (
        np.empty((3, len(views) * _ACTIONS), np.int64),
        np.empty(len(views) + 1, np.int64),
    )
    count = _lister(rules.effect, views.dtype).call(views, packed, ends)
    moves = list(map(_move, itertools.repeat(rules.kinds), *packed[:, :count].tolist()))
    return [moves[start:end] for start, end in itertools.pairwise(ends.tolist())]


@functools.cache
def _lister(effect: Callable[..., tuple[int, int, int, int]], _state_dtype: object) -> Direct:
    @entry
    def pack_moves(views: States, packed: Array, ends: Array) -> int:
        """Writes a column of the numbers that `_move` takes for each, and returns how many."""
        count = ends[0] = 0
        for row in range(len(views)):
            view, legal = views[row], views[row].legal
            while legal:
                action, legal = lowest_bit(legal), without_lowest(legal)
                kind, removed, freed, slots = effect(view, action)
                packed[0, count] = kind * _ACTIONS + action
                packed[1, count] = _pack(view, removed, slots)
                packed[2, count] = _pack(view, freed, slots)
                count += 1
            ends[row + 1] = count
        return count

    return Direct(pack_moves)


@inline
def _pack(view: State, places: int, slots: int) -> int:
    packed = shift = 0
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        packed |= (view.cards[place] | (place + 1) * has_bit(slots, place) << _CODE_BITS) << shift
        shift += _CARD_BITS
    return packed


@functools.lru_cache(2**16)
def _unpack(packed: int) -> tuple[Card, ...]:
    if not packed:
        return ()
    slot, code = divmod(packed % 2**_CARD_BITS, 2**_CODE_BITS)
    return (make_card(code, slot - 1 if slot else None), *_unpack(packed >> _CARD_BITS))


@functools.lru_cache(2**16)
def _move(kinds: tuple[str, ...], kind_and_action: int, removed: int, freed: int) -> Move:
    (kind, action), cards = divmod(kind_and_action, _ACTIONS), _unpack(removed)
    return Move(
        action, " ".join([kinds[kind], *[card.name for card in cards]]), cards, _unpack(freed)
    )
