"""The position after an aim, before any card turns up, for a network to value.

Each feature counts the cards that fit a description, and none names a suit. A card is *waiting*
until it leaves the place where it was dealt. *Rounds* are those of `outlook`.
"""

import dataclasses

import numpy as np

from pyragym import kit
from pyragym.agents.klondike import outlook, shorthand
from pyragym.agents.klondike.outlook import (
    HAS_A_PLACE,
    IN_REACH,
    LATE,
    LINE_SIZE,
    MOVES,
    NEVER,
    TABLE_SIZE,
)
from pyragym.envs.klondike import rules
from pyragym.envs.klondike.card_sets import CLUBS, DECK, KINGS, children, parents
from pyragym.envs.klondike.rules import PILES, STOCK_SIZE, SUITS, KlondikeState
from pyragym.kit import KING, Axis, Feature, capped_axis, count_axis, count_bits, has_bit

# Where a card stands, with the three ways of waiting first; and what it has to offer a child.
_STANDINGS = ("unseen", "in the stock", "heading its dealt pile", "home", "a top", "covered")
_UNSEEN, _STOCK, _HEAD, _HOME, _TOP, _COVERED = range(len(_STANDINGS))
_OFFERS = ("home", "a top", "covered", "unseen", "near in the stock", "stuck in the stock")
_MOST_FACE_DOWN = 21


def _pairs(phrase: str, labels: tuple[str, ...]) -> Axis:
    both = (f"{low} and {high}" for index, high in enumerate(labels) for low in labels[: index + 1])
    return Axis(phrase, tuple(both))


def _round(phrase: str) -> Axis:
    return Axis(f"round in which {phrase}", (*capped_axis("", 0, LATE).labels, "never"))


_WAITS, _PARENTS = Axis("it is", _STANDINGS[:_HOME]), _pairs("its parents", _OFFERS)
_TWIN = Axis("its twin is", (*_STANDINGS[:_HOME], "placed"))
_RANK, _BAND = Axis("rank", (*kit.RANK_NAMES[1:],)), Axis("rank", ("A to 4", "5 to 8", "9 to Q"))
_GAP = capped_axis("cards to go home before it", 0, 5)
_IN_THE_GAP = capped_axis("unseen among those", 0, 2), capped_axis("stuck among those", 0, 1)
_FACE_DOWN = count_axis("face-down cards", 0, PILES - 1)
_DEPTH = Axis("face-down cards", ("0", "1 or 2", "3 or more"))
_PLACE, _THIRD = _round("it has a place"), count_axis("index in its three", 0, 2)
_NEED = count_axis("cards up", 1, 2), Axis("as", ("its foundation's", "a parent"))
_EMPTY = capped_axis("empty piles", 0, 2), capped_axis("piles that could be emptied", 0, 2)
_READY = capped_axis("piles that could turn a card", 0, 4)
_CARD, _PILE, _LINE, _TABLE = "a waiting card", "a pile's dealt head", "a stock card", "the table"

FIELDS = (
    Feature("twins", "twins", (_RANK, _pairs("they are", _STANDINGS))),
    Feature("parents", _CARD, (_WAITS, _TWIN, _PARENTS)),
    Feature("parents_by_rank", _CARD, (_WAITS, _BAND, _PARENTS)),
    Feature("rounds", _CARD, (_WAITS, _RANK, _round("it could move, or if unseen has a place"))),
    Feature("way_home", _CARD, (_WAITS, _GAP, *_IN_THE_GAP, count_axis("unseen parents", 0, 2))),
    Feature("heads", _PILE, (_FACE_DOWN, _RANK)),
    Feature("head_rounds", _PILE, (_FACE_DOWN, _round("it could move"))),
    Feature("head_parents", _PILE, (_DEPTH, _PARENTS)),
    Feature("head_runs", _PILE, (capped_axis("cards on it", 0, 3), _GAP)),
    Feature("turning", "a pile whose card is about to turn up", (_FACE_DOWN,)),
    Feature("line", _LINE, (count_axis("index", 0, STOCK_SIZE - 1), _PLACE)),
    Feature("line_ranks", _LINE, (_THIRD, _RANK)),
    Feature("line_reach", _LINE, (_round("it is in reach"), _PLACE, capped_axis("wanted", 0, 1))),
    Feature("line_pairs", _LINE, (_THIRD, _PLACE, _round("the next card has a place"))),
    Feature("line_blocks", f"{_LINE} that is needed", (_THIRD, *_NEED, count_axis("stuck", 0, 1))),
    Feature("face_down", _TABLE, (count_axis("face-down cards", 0, _MOST_FACE_DOWN),)),
    Feature("stock", _TABLE, (count_axis("cards in the stock", 0, STOCK_SIZE),)),
    Feature("kings", _TABLE, (*_EMPTY, count_axis("waiting kings", 0, 4))),
    Feature("ready", _TABLE, (_READY, count_axis("half the piles with face-down cards", 0, 3))),
    Feature("could_be_home", "a suit", (count_axis("cards that could come home", 0, KING),)),
    Feature("idle", _TABLE, (capped_axis("idle moves", 0, 2),)),
    Feature("redeals_left", _TABLE, (capped_axis("redeals left", 0, 3),)),
    Feature("undrawn", "stock cards that have not been seen"),
)
_as_record = kit.overlay(FIELDS)


@kit.kernel
def write_position(view: KlondikeState, aim: int, row: kit.Array) -> None:
    after, out = kit.copy_of(view), _as_record(row)
    shorthand.carry_out(after, aim)
    line, rounds = kit.raw_scratch(LINE_SIZE, np.int8), kit.raw_scratch(TABLE_SIZE, np.int8)
    size, offers = outlook.list_line(after, line), kit.scratch(64, np.int8)
    could_be_home = outlook.find_rounds(after, line, size, rounds)
    stuck = _describe_line(after, line, size, rounds, out)
    _describe_cards(after, stuck, rounds, offers, out)
    _describe_piles(after, rounds, offers, out)
    for suit in range(SUITS):
        out.could_be_home[count_bits(could_be_home & CLUBS << suit)] += 1
    out.stock[size] = out.face_down[count_bits(rules.face_down_places(after))] = 1
    out.idle[min(after.idle, 2)] = out.redeals_left[min(after.redeals_left, 3)] = 1
    out.undrawn = (kit.DECK_SIZE - view.seen) / STOCK_SIZE


@kit.inline
def _pair(one: int, other: int) -> int:
    return max(one, other) * (max(one, other) + 1) // 2 + min(one, other)


@kit.inline
def _parents_offer(offers: kit.Array, card: int) -> int:
    parent = (card + 4) ^ 1  # of the other colour
    return _pair(offers[parent], offers[parent ^ 3])


@kit.inline
def _gap(view: KlondikeState, card: int) -> int:
    """The cards that must go home before it."""
    return int(CLUBS << kit.suit_of(card) & ((1 << card) - 1) & ~view.home)


@kit.kernel
def _describe_line(
    view: KlondikeState, line: kit.Array, size: int, rounds: kit.Array, out: kit.Record
) -> int:
    """The waste and then the stock. Returns those of their cards that never come into reach."""
    wanted, stuck = parents(shorthand.dealt_heads(view)[0]), 0
    for index in range(size):
        card, third = kit.widened(line[index]), index % 3
        if card == kit.UNSEEN:
            break
        has_a_place, in_reach = rounds[HAS_A_PLACE + card], rounds[IN_REACH + card]
        is_stuck = int(in_reach == NEVER)
        stuck |= is_stuck << card
        out.line[index, has_a_place] += 1
        out.line_ranks[third, kit.rank_of(card) - 1] += 1
        out.line_reach[in_reach, has_a_place, wanted >> card & 1] += 1
        for depth in range(min(2, size - 1 - index)):
            above = kit.widened(line[index + 1 + depth])
            out.line_pairs[third, has_a_place, rounds[HAS_A_PLACE + above]] += depth == 0
            out.line_blocks[third, depth, 0, is_stuck] += has_bit(_gap(view, above), card)
            out.line_blocks[third, depth, 1, is_stuck] += has_bit(children(1 << card), above)
    return stuck


@kit.kernel
def _describe_cards(
    view: KlondikeState, stuck: int, rounds: kit.Array, offers: kit.Array, out: kit.Record
) -> None:
    """It also fills in `offers`, by card."""
    stock, face_up, tops = shorthand.stock_cards(view), rules.face_up(view), rules.tops(view)
    covering, bare = shorthand.dealt_heads(view)
    unseen, standings = DECK & ~(view.home | face_up | stock), kit.scratch(64, np.int8)
    groups = view.home, tops, face_up & ~tops, unseen, stock & ~stuck, stuck  # as in _OFFERS
    for offer, standing in enumerate((_HOME, _TOP, _COVERED, _UNSEEN, _STOCK, _STOCK)):
        outlook.mark(offers, 0, groups[offer], offer)
        outlook.mark(standings, 0, groups[offer], standing)
    outlook.mark(standings, 0, covering | bare, _HEAD)
    for rank in range(KING):
        for card in (4 * rank + 4, 4 * rank + 5):
            out.twins[rank, _pair(standings[card], standings[card ^ 3])] += 1
    # With the stock unseen too, so many cards are alike that their count would upset learning.
    share = (_MOST_FACE_DOWN / max(count_bits(unseen), _MOST_FACE_DOWN)) ** 2
    waiting = unseen | stock | covering | bare
    while waiting:
        card, waiting = kit.lowest_bit(waiting), kit.without_lowest(waiting)
        standing, rank, gap = standings[card], kit.rank_of(card) - 1, _gap(view, card)
        weight, part = (share, HAS_A_PLACE) if standing == _UNSEEN else (1.0, MOVES)
        out.rounds[standing, rank, rounds[part + card]] += weight
        if rank < KING - 1:
            offer = _parents_offer(offers, card)
            out.parents[standing, min(standings[card ^ 3], _HOME), offer] += weight
            out.parents_by_rank[standing, rank // 4, offer] += weight
        in_gap, hidden = min(count_bits(gap), 5), min(count_bits(gap & unseen), 2)
        hidden_parents = count_bits(parents(1 << card) & unseen)
        out.way_home[standing, in_gap, hidden, int(gap & stuck != 0), hidden_parents] += weight


@kit.kernel
def _describe_piles(
    view: KlondikeState, rounds: kit.Array, offers: kit.Array, out: kit.Record
) -> None:
    empty = emptying = ready = closed = 0
    waiting_kings = count_bits(KINGS & ~view.home)
    for pile in range(PILES):
        run, face_down = view.runs[pile], rules.count_face_down(view, pile)
        head = kit.highest_bit(run)
        if run == 0:
            empty += 1
        elif head == kit.UNSEEN:
            out.turning[face_down] += 1
        elif face_down == 0 and has_bit(KINGS, head):
            waiting_kings -= 1
        else:
            can_move, is_closed = rounds[MOVES + head] < NEVER, face_down > 0
            ready, closed = ready + (can_move & is_closed), closed + is_closed
            emptying += can_move and not is_closed
            out.heads[face_down, kit.rank_of(head) - 1] += 1
            out.head_rounds[face_down, rounds[MOVES + head]] += 1
            out.head_runs[min(count_bits(run) - 1, 3), min(count_bits(_gap(view, head)), 5)] += 1
            if not has_bit(KINGS, head):
                out.head_parents[min((face_down + 1) // 2, 2), _parents_offer(offers, head)] += 1
    out.kings[min(empty, 2), min(emptying, 2), waiting_kings] = 1
    out.ready[min(ready, 4), closed // 2] = 1


@kit.inline
def _aims_of_a_player(view: KlondikeState) -> int:
    """Bringing a card back and sending it home again could go on until the game is lost."""
    return shorthand.aims(view) & ~(view.home * (view.idle >= 2))


_SHORTHAND = dataclasses.replace(shorthand.SHORTHAND, aims=_aims_of_a_player)
POSITIONS = kit.MoveFeatures("positions", FIELDS, write_position, _SHORTHAND)
