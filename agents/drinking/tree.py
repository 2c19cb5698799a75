"""The public tree of a game that is small enough, grown by playing the product's own rules.

Its states hold the public cards alone. A hand has a number with a digit for each slot's rank.
Suits are handed out in the order in which the cards come into sight, so they tell nothing.
"""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.core.tree import NODE, Infosets, PublicTree, sequence_of
from pyragym.envs.compiled.bits import count_bits, has_bit, lowest_bit, nth_bit
from pyragym.envs.compiled.jit import Array, States, entry, inline, kernel
from pyragym.envs.compiled.stack import copy_of, overwrite
from pyragym.envs.core.cards import rank_of
from pyragym.envs.drinking import payoffs, play_move, rules
from pyragym.envs.drinking.resampling import public_cards
from pyragym.envs.drinking.state import SHOWING, DrinkingState
from pyragym.envs.games import Game, make_game

_BATCH = 512  # public nodes that are expanded at once


class _Batch(NamedTuple):
    infosets: Infosets
    earlier: Array
    payments: Array


@functools.cache
def public_tree(preset: str) -> PublicTree:
    game = make_game(preset)
    chances = _chances(game)

    def walk() -> Iterator[Infosets]:
        return (batch.infosets for batch in _grow(game, chances))

    parts = [
        (earlier.copy(), views["seat"].copy(), np.bitwise_count(views["legal"]), payments.copy())
        for (_, views), earlier, payments in _grow(game, chances)
    ]
    earlier, seats, choices, payments = map(np.concatenate, zip(*parts, strict=True))
    return PublicTree(game, walk, earlier, seats, choices, payments, chances)


def _chances(game: Game) -> Array:
    """The flips so far have a number too, whose digits are their ranks, counted from 1."""
    ranks, copies, hand = (game.options[name] for name in ("ranks", "copies", "hand"))
    flip_count = payoffs.flip_count(game.blank_states(1)[0])
    hands = [cards[::-1] for cards in itertools.product(range(1, ranks + 1), repeat=hand)]
    chances = np.zeros(((ranks + 1) ** flip_count, len(hands), len(hands)))
    for count in range(1, flip_count + 1):
        for flips in itertools.product(range(1, ranks + 1), repeat=count):
            number = functools.reduce(lambda digits, rank: digits * (ranks + 1) + rank, flips)
            for (row, first), (column, second) in itertools.product(enumerate(hands), repeat=2):
                cards = Counter(flips + first + second)
                ways = math.prod(math.perm(copies, each) for each in cards.values())
                chances[number, row, column] = ways / math.perm(ranks * copies, cards.total())
    return chances


def _grow(game: Game, chances: Array) -> Iterator[_Batch]:
    """Depth first, so that each depth needs room for the children of just one batch."""
    dtype, ranks, infoset_count = game.family.state_dtype, game.options["ranks"], 0
    room = _BATCH * game.options["hand"] * ranks * ranks  # for each show, and each next flip
    children = defaultdict[int, tuple[States, Array]](
        lambda: (np.empty(room, dtype), np.empty(room, NODE))
    )
    views, payments = np.empty(_BATCH * chances.shape[1], dtype), np.empty(room, NODE)
    pending: list[Any] = [(0, *_roots(game, chances))]
    while pending:
        depth, states, nodes = pending.pop()
        earlier = np.empty(len(views), np.int32)
        count = _list_infosets(states, nodes, infoset_count, views, earlier)
        born, paid = _expand(states, nodes, chances, *children[depth], payments)
        yield _Batch(Infosets(depth, views[:count]), earlier[:count], payments[:paid])
        infoset_count += count
        for first in range(0, born, _BATCH):
            batch = (each[first : min(first + _BATCH, born)] for each in children[depth])
            pending.append((depth + 1, *batch))


def _roots(game: Game, chances: Array) -> tuple[States, Array]:
    """One for each rank of the first flip. Every other card is a stand-in, and is blanked."""
    ranks = np.arange(1, game.options["ranks"] + 1)
    states = game.deal_decks(4 * ranks[:, None], np.zeros(len(ranks), np.uint64))
    states["pyramid"][:, 1:] = states["hands"] = states["pictures"] = states["received"] = 0
    nodes = np.zeros(len(ranks), NODE)
    nodes["first"], nodes["choice"], nodes["flips"] = -1, (0, 1), ranks
    nodes["hands"] = (chances[ranks].any(axis=2) @ (1 << np.arange(chances.shape[1])))[:, None]
    return states, nodes


@inline
def _rank_in(state: DrinkingState, hand: int, slot: int) -> int:
    for _ in range(slot):
        hand //= state.ranks
    return int(hand % state.ranks + 1)


@inline
def _new_card(seen: int, rank: int) -> int:
    return lowest_bit(~seen & 15 << 4 * rank)


@entry
def _list_infosets(states: States, nodes: Array, first: int, views: States, earlier: Array) -> int:
    """Number them from `first`, note that in each node, and return how many there are."""
    count = 0
    for row in range(len(nodes)):
        state, node, seat = states[row], nodes[row], states[row].seat
        hands, seen = node.hands[seat], public_cards(state)
        for index in range(count_bits(hands)):
            hand = nth_bit(hands, index)
            earlier[count + index] = sequence_of(node, seat, hand)
            overwrite(views[count + index], state)
            _deal_hand(views[count + index], hand, seen)
            rules.hide(views[count + index], seat)
        node.first[seat], node.held[seat] = first + count, hands
        count += count_bits(hands)
    return count


@kernel
def _deal_hand(state: DrinkingState, hand: int, seen: int) -> None:
    seat = state.seat
    for slot in range(state.hand):
        card = state.last_shown[seat, slot] or _new_card(seen, _rank_in(state, hand, slot))
        state.pictures[seat, slot] = state.received[seat, slot] = card
        seen |= 1 << card
    for flip in range(state.flip + 1):
        lacks = rules.count_rank(state.pictures[seat], rank_of(state.pyramid[flip])) == 0
        state.lacked[flip, seat, 0] = lacks and state.outcomes[flip, seat, 0] != 0


@entry
def _expand(
    states: States,
    nodes: Array,
    chances: Array,
    next_states: States,
    next_nodes: Array,
    payments: Array,
) -> tuple[int, int]:
    """Play every move, with every card that it can bring to light. Returns how many of each."""
    children = paid = 0
    for row in range(len(nodes)):
        state, seat = states[row], states[row].seat
        for choice in range(count_bits(state.legal)):
            action = nth_bit(state.legal, choice)
            for rank in range(1, state.ranks + 1 if state.phase == SHOWING else 2):
                before, node = copy_of(state), copy_of(nodes[row])
                node.choice[seat] = choice
                if state.phase == SHOWING and not _put_in_slot(before, node, choice, rank, chances):
                    continue
                children += _follow(
                    before, node, action, chances, next_states[children:], next_nodes[children:]
                )
                if node.payoff:
                    overwrite(payments[paid], node)
                    paid += 1
    return children, paid


@kernel
def _put_in_slot(state: DrinkingState, node: Any, slot: int, rank: int, chances: Array) -> bool:
    """Make this the rank that is about to be shown. Returns whether it can be."""
    seat = state.seat
    for hand in range(chances.shape[1]):
        if _rank_in(state, hand, slot) != rank:
            node.hands[seat] &= ~(1 << hand)
    if not _keep_possible_hands(node, chances):
        return False
    card = state.last_shown[seat, slot] or _new_card(public_cards(state), rank)
    state.hands[seat, slot] = state.pictures[seat, slot] = card
    return True


@kernel
def _follow(
    state: DrinkingState, node: Any, action: int, chances: Array, states: States, nodes: Array
) -> int:
    """Note the move's payoff in `node`, write the decisions that it leads to, and count them."""
    after = copy_of(state)
    play_move(after, action)
    node.payoff = after.rewards[0]
    if after.flip == state.flip:
        overwrite(states[0], after)
        overwrite(nodes[0], node)
        return int(after.legal != 0)
    count, seen = 0, public_cards(after)
    for rank in range(1, state.ranks + 1):
        overwrite(nodes[count], node)
        nodes[count].flips = node.flips * (state.ranks + 1) + rank
        if _keep_possible_hands(nodes[count], chances):
            overwrite(states[count], state)
            states[count].pyramid[after.flip] = _new_card(seen, rank)
            play_move(states[count], action)
            count += 1
    return count


@kernel
def _keep_possible_hands(node: Any, chances: Array) -> bool:
    """Drop each hand that fits none of the other seat's. Returns whether any are left."""
    firsts = seconds = 0
    for first in range(chances.shape[1]):
        for second in range(chances.shape[2] if has_bit(node.hands[0], first) else 0):
            if has_bit(node.hands[1], second) and chances[node.flips, first, second]:
                firsts, seconds = firsts | 1 << first, seconds | 1 << second
    node.hands[0], node.hands[1] = firsts, seconds
    return firsts != 0
