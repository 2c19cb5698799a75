"""An observation as a graph of cards, for the network `cards`.

A game says which fields of its observation are cards, and what its rules fix: which ranks go
together, which places lie on which, and which places an action names. Arrays have a row for each
observation, or a single row that holds for all.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.bits import count_bits, has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, entry, inline
from pyragym.envs.compiled.stack import raw_scratch, scratch
from pyragym.envs.core.cards import RANKS
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

NO_RANK = RANKS + 1  # in a place that holds a face-down card, or something that is no card
_COUNTS = 25  # of the cards above a card, or below it, from 0; any more count as the last
_KINDS_A_PILE = 2 * _COUNTS + 2
_MOST_PLACES, _MOST_IN_A_PILE = 256, 63


class Pile(NamedTuple):
    """Up to 63 places of one kind, such as a layout, a waste or a hand."""

    ranks: Array  # [row, place]: from 1, or NO_RANK, or 0 if the place is empty
    covers: Array = np.zeros((1, 1), int)  # [row, place]: a bit for each place that lies on it
    facts: Array | None = None  # [row, place, number]: what else is observed about it


class Cards(NamedTuple):
    piles: Sequence[Pile]
    partners: Array  # [row, rank from 0]: a bit for each rank, from 0, that goes with it
    named: Array  # [row, action, index]: its places, counted on through the piles, or -1
    by_rank: Sequence[Array] = ()  # fields with a number for each rank
    facts: Sequence[Array] = ()  # fields about the whole position


# From the game, and the fields of a batch of its observations by name.
CardReader = Callable[[Game, Mapping[str, Array]], Cards]


def ranks_in(field: Array, places: int, most: int = 1) -> Array:
    """From a one-hot rank for each place, or else from each rank divided by `most`."""
    if field.shape[1] == places:
        ranks: Array = np.rint(field * most).astype(np.int8)
        _require_raw(np.abs(field * most - ranks).max(initial=0) < 0.01)
        return ranks
    rows, columns = np.divmod(np.flatnonzero(field != 0), field.shape[1])
    _require_raw((field[rows, columns] == 1).all())
    ranks = np.zeros((len(field), places), np.int8)
    ranks[rows, columns // RANKS] = columns % RANKS + 1
    return ranks


def _require_raw(is_raw: object) -> None:
    if not is_raw:
        raise UserError("a network of cards needs the env's own observations, with no scaling")


def stacked(ranks: Array) -> Pile:
    """A pile that is listed from its top, so that each card lies on the next."""
    return Pile(ranks, (1 << np.arange(ranks.shape[1]) >> 1)[None])


class Graph(NamedTuple):
    """Many observations as one graph, with a node for each card, and for each rank of each row.

    Edges are an array of [edge, 2], from a node to a node.
    """

    kinds: Array  # from a kind to a card. There are three a card: see `count_kinds`.
    ranks: Array  # from a card to its rank
    lies_on: Array  # from a card to one that lies directly on it
    buried: Array  # from a card to one that goes with it, and lies anywhere above it
    partners: Array  # from a rank to one that goes with it
    free: Array  # [free card]: its node, and its pile counted on through the rows
    named: Array  # from an index of `free` to an action that names it, counted on through the rows
    nodes: Array  # [row, place]: its card, or -1


def count_kinds(piles: int) -> int:
    """A card's kinds say its pile, how many cards are above it and below, and if it has a rank."""
    return piles * _KINDS_A_PILE


def graph_of(cards: Cards) -> Graph:
    ranks = np.hstack([pile.ranks for pile in cards.piles], dtype=np.int8, casting="unsafe")
    starts = np.cumsum([0, *(pile.ranks.shape[1] for pile in cards.piles)])
    covers = np.zeros((max(len(pile.covers) for pile in cards.piles), starts[-1]), np.int64)
    for pile, (start, stop) in zip(cards.piles, itertools.pairwise(starts), strict=True):
        covers[:, start:stop] = pile.covers
    partners, named = (np.ascontiguousarray(x, np.int64) for x in (cards.partners, cards.named))

    # Compiled code checks no index.
    _require_raw(ranks.min() >= 0 and ranks.max() <= NO_RANK)
    if starts[-1] > _MOST_PLACES or np.diff(starts).max() > _MOST_IN_A_PILE:
        raise UserError(f"a game's cards may have {_MOST_PLACES} places, and 63 in a pile")
    if named.max() >= starts[-1] or partners.shape[1] != RANKS or (partners >> RANKS).any():
        raise UserError("a game's cards may name only its own places, and the 13 ranks")

    rows, count = len(ranks), np.count_nonzero(ranks)
    most_covers, most_partners = (int(np.bitwise_count(x).max()) for x in (covers, partners))
    rooms = (
        3 * count,
        count,
        count * most_covers,
        count * _MOST_IN_A_PILE,
        rows * RANKS * most_partners,
        count,
    )
    edges = [np.empty((room, 2), np.int32) for room in (*rooms, rows * named[0].size)]
    graph = Graph._make([*edges, np.full(ranks.shape, -1, np.int32)])
    lengths = np.zeros(len(edges), np.int64)
    _link(ranks, covers, starts, partners, named, graph, lengths)
    return Graph._make([*(each[:n] for each, n in zip(edges, lengths, strict=True)), graph.nodes])


_KINDS, _RANKS, _LIES_ON, _BURIED, _PARTNERS, _FREE, _NAMED = range(7)  # in `lengths`


@inline
def _add(edges: Array, lengths: Array, which: int, source: int, target: int) -> None:
    edges[lengths[which], 0], edges[lengths[which], 1] = source, target
    lengths[which] += 1


@entry
def _link(
    ranks: Array,
    covers: Array,
    starts: Array,
    partners: Array,
    named: Array,
    graph: Graph,
    lengths: Array,
) -> None:
    piles, actions = len(starts) - 1, named.shape[1]
    free = raw_scratch(_MOST_PLACES, np.int32)  # for each place, its index in `graph.free` or -1
    for row in range(len(ranks)):
        own_partners = partners[row % len(partners)]
        for pile in range(piles):
            places = slice(starts[pile], starts[pile + 1])
            own = ranks[row, places], covers[row % len(covers), places], own_partners
            _link_pile(
                row, pile, piles, own, graph.nodes[row, places], free[places], graph, lengths
            )
        for rank in range(RANKS):
            others, first = own_partners[rank], row * RANKS
            while others:
                _add(graph.partners, lengths, _PARTNERS, first + lowest_bit(others), first + rank)
                others = without_lowest(others)
        own_named = named[row % len(named)]
        for action in range(actions):
            for index in range(named.shape[2]):
                place = own_named[action, index]
                if place >= 0 and free[place] >= 0:
                    _add(graph.named, lengths, _NAMED, free[place], row * actions + action)


@inline
def _link_pile(
    row: int,
    pile: int,
    piles: int,
    own: tuple[Array, Array, Array],
    nodes: Array,
    free: Array,
    graph: Graph,
    lengths: Array,
) -> None:
    ranks, covers, partners = own
    held, card = 0, lengths[_KINDS] // 3
    for place in range(len(ranks)):
        held |= int(ranks[place] != 0) << place
        nodes[place] = card + count_bits(held) - 1 if ranks[place] else -1
        free[place] = -1

    above, below = raw_scratch(64, np.int64), scratch(64, np.int64)
    places = held
    while places:
        place, places = lowest_bit(places), without_lowest(places)
        found = waiting = covers[place] & held
        own_partners = 0 if ranks[place] == NO_RANK else partners[ranks[place] - 1]
        while waiting:
            other, waiting = lowest_bit(waiting), without_lowest(waiting)
            if has_bit(covers[place], other):
                _add(graph.lies_on, lengths, _LIES_ON, nodes[place], nodes[other])
            if has_bit(own_partners, ranks[other] - 1):
                _add(graph.buried, lengths, _BURIED, nodes[place], nodes[other])
            below[other] += 1
            further = covers[other] & held & ~found
            waiting, found = waiting | further, found | further
        above[place] = count_bits(found)

    first = pile * _KINDS_A_PILE
    while held:
        place, held = lowest_bit(held), without_lowest(held)
        card, has_rank = nodes[place], ranks[place] != NO_RANK
        _add(graph.kinds, lengths, _KINDS, first + min(above[place], _COUNTS - 1), card)
        _add(graph.kinds, lengths, _KINDS, first + _COUNTS + min(below[place], _COUNTS - 1), card)
        _add(graph.kinds, lengths, _KINDS, first + 2 * _COUNTS + has_rank, card)
        if has_rank:
            _add(graph.ranks, lengths, _RANKS, card, row * RANKS + ranks[place] - 1)
        if above[place] == 0:
            free[place] = lengths[_FREE]
            _add(graph.free, lengths, _FREE, card, row * piles + pile)
