"""Every stock that draws can leave. Its order is unknown, so a *stock* is a multiset of ranks.

The unseen cards are sorted into *kinds* of one rank each, and those of no use count as rank 0. A
stock's number has a digit for each kind, which counts its cards. The three lowest kinds are single
cards, so the eight stocks of a *block* differ in just those cards, and fill one vector register.

A set of stocks is an array of words with a bit for each number. Its first and last words stay
empty, so that a shift can read past either end.
"""

import math
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.lanes import LANES
from pyragym.kit import DECK_SIZE, KING, Array, inline

LANE_KINDS = 3
WORD = 64
NO_BLOCK = 0  # it lies in the first word, so it holds no stock and all its values are zero

_UNIT = 2.0**-64  # of a count of orders, or a large stock's would overflow 32 bits
_FACTORIALS = np.array([float(math.factorial(n)) for n in range(DECK_SIZE + 1)])


class Kinds(NamedTuple):
    ranks: Array
    counts: Array
    counts_as: Array  # by rank: itself, or 0 if no card of the layout can go on it

    @classmethod
    def of(cls, unseen: Array, is_useful: Array) -> "Kinds":
        """The lanes take the cards of the rarest ranks. Any that find no card stay empty."""
        counts_as = np.arange(KING + 1) * is_useful
        (counts,) = _merged(unseen[None], counts_as)
        present = sorted(np.flatnonzero(counts).tolist(), key=counts.item)
        in_lanes = np.repeat(np.array(present, int), counts[present])[:LANE_KINDS]
        rest = counts - np.bincount(in_lanes, minlength=KING + 1)
        others = [rank for rank in present if rest[rank]]
        empty = [0] * (LANE_KINDS - len(in_lanes))
        ranks = np.array([*in_lanes, *empty, *others])
        return cls(ranks, np.array([*[1] * len(in_lanes), *empty, *rest[others]]), counts_as)

    @property
    def bases(self) -> list[int]:
        return [*[2] * LANE_KINDS, *(self.counts[LANE_KINDS:] + 1).tolist()]

    @property
    def words(self) -> int:
        """In a set of stocks."""
        return 2 + math.ceil(math.prod(self.bases) / WORD)

    @property
    def strides(self) -> Array:
        """What one card of each kind adds to a stock's number."""
        return np.cumprod([1, *self.bases[:-1]])

    def number(self, unseen: Array) -> Array:
        """Of the stock in each row, which is counted by rank."""
        left, numbers = _merged(unseen, self.counts_as), np.full(len(unseen), WORD)
        for rank, count, stride in zip(self.ranks, self.counts, self.strides, strict=True):
            digits = np.minimum(left[:, rank], count)
            left[:, rank] -= digits
            numbers += digits * stride
        return numbers


def _merged(unseen: Array, counts_as: Array) -> Array:
    merged: Array = unseen[:, 1 : KING + 1] @ np.eye(KING + 1, dtype=np.int64)[counts_as[1:]]
    return merged


class Stocks(NamedTuple):
    ranks: Array  # by kind, as are the four fields after it
    counts: Array
    strides: Array
    having: Array  # the set of the stocks that have such a card
    lacking: Array  # the set of those that can be left by drawing one
    every: Array  # the set of them all
    whole: int  # the number of the stock as it is now
    orders: Array  # by stock: how many different orders its ranks can come in
    block_without: Array  # [block, kind]: the block with one card fewer, or NO_BLOCK


def number_stocks(kinds: Kinds, draws: int) -> Stocks:
    """Where a level leaves cards out of the deal, there are fewer `draws` than unseen cards."""
    ranks, counts, bases = kinds.ranks, kinds.counts, kinds.bases
    strides, size = kinds.strides, kinds.words * WORD
    digits = np.zeros((len(bases), size), np.int8)
    numbered = slice(WORD, WORD + math.prod(bases))
    digits[::-1, numbered] = np.indices(bases[::-1], np.int8).reshape(len(bases), -1)
    cards, exists = digits.sum(axis=0), np.zeros(size, bool)
    exists[numbered] = True
    exists &= (digits <= counts[:, None]).all(axis=0) & (cards >= counts.sum() - draws)
    orders = exists * _FACTORIALS[cards] / _FACTORIALS[digits].prod(axis=0)
    fewer = np.arange(size // LANES)[:, None] - strides // LANES
    return Stocks(
        ranks=ranks,
        counts=counts,
        strides=strides,
        having=_as_set(exists & (digits > 0)),
        lacking=_as_set(exists & (digits < counts[:, None])),
        every=_as_set(exists),
        whole=WORD + int(strides @ counts),
        orders=(orders * _UNIT).astype(np.float32),
        block_without=np.where(digits[:, ::LANES].T > 0, fewer, NO_BLOCK).astype(np.uint32, "C"),
    )


def _as_set(flags: Array) -> Array:
    return np.packbits(flags, axis=-1, bitorder="little").view(np.uint64)


# Each of these loops is plain enough that the compiler makes vector code of it.


@inline
def clear(words: Array) -> None:
    for index in range(len(words)):
        words[index] = 0


@inline
def overwrite_set(words: Array, others: Array) -> None:
    for index in range(len(words)):
        words[index] = others[index]


@inline
def unite(words: Array, others: Array) -> None:
    for index in range(len(words)):
        words[index] |= others[index]


@inline
def intersect(words: Array, others: Array) -> None:
    for index in range(len(words)):
        words[index] &= others[index]


@inline
def is_empty(words: Array) -> bool:
    found = np.uint64(0)
    for index in range(len(words)):
        found |= words[index]
    return bool(found == 0)


@inline
def add_drawn_from(words: Array, before: Array, kind: int, stocks: Stocks) -> None:
    """Add the stocks that are left when a card of this kind is drawn from one of `before`."""
    skip, shift = stocks.strides[kind] // WORD, np.uint64(stocks.strides[kind] % WORD)
    lower, upper, lacking = before[skip:], before[skip + 1 :], stocks.lacking[kind]
    for index in range(len(upper)):
        carried = upper[index] << np.uint64(1) << (np.uint64(WORD - 1) - shift)
        words[index] |= (lower[index] >> shift | carried) & lacking[index]


@inline
def add_drawn_to(words: Array, after: Array, kind: int, stocks: Stocks) -> None:
    """Add the stocks from which a card of this kind can be drawn to leave one of `after`."""
    skip, shift = stocks.strides[kind] // WORD, np.uint64(stocks.strides[kind] % WORD)
    words, upper, having = words[skip + 1 :], after[1:], stocks.having[kind, skip + 1 :]
    for index in range(len(words)):
        carried = after[index] >> np.uint64(1) >> (np.uint64(WORD - 1) - shift)
        words[index] |= (upper[index] << shift | carried) & having[index]
