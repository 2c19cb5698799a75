"""The third tier: what every player has given away, read for the whole table at once.

A pass or a claim speaks about a hand, and so does an answer, since one who holds the rank doubts a
claim of it. All of this is public, so both players of a claim get the same odds, and each can keep
the other indifferent. The odds are approximate, as hands compete only for the flipped rank.
"""

import numpy as np

from pyragym.agents.core.features import Feature, Group, MoveFeatures, Record, overlay, size_of
from pyragym.agents.drinking import odds
from pyragym.agents.drinking.features import past
from pyragym.agents.drinking.features.summary import RANK_TABLE
from pyragym.agents.drinking.odds import CHOOSE
from pyragym.envs.compiled.bits import widened
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.core.cards import rank_of
from pyragym.envs.drinking import rules
from pyragym.envs.drinking.state import (
    CAUGHT,
    DRINK,
    DRUNK,
    FIRST_CLAIM,
    FIRST_SHOW,
    PASSED,
    SEATS,
    DrinkingState,
)

_ODDS = (Feature("chance", "chance of holding this rank"), Feature("log_odds", "its log-odds"))
_OWN_FIELDS = (
    Group("claimer", "the claimer, to all who watch, if the target lacks the rank", _ODDS),
    Group("target", "the target, to all who watch, if the claimer lacks the rank", _ODDS),
    Group("bystanders", "the rest of the table, if those two lack the rank", _ODDS),
    Group("other", "the other player, given my hand", _ODDS),
)
FIELDS = (*past.FIELDS, *_OWN_FIELDS)
_FIRST, _as_record = size_of(past.FIELDS), overlay(_OWN_FIELDS)
_CELLS, _BY_SEAT = SEATS * RANK_TABLE, np.dtype([("by_rank", float, (SEATS, RANK_TABLE))])

# How many times likelier each event is from a seat that holds the rank.
_FOR_A_PASS, _FOR_BEING_CAUGHT, _SURE = 0.02, 0.001, 1000.0

# How likely it is that some seats hold 0, 1, 2 or 3 particular cards of a rank, beside none.
Weights = tuple[float, float, float, float]
_NOBODY: Weights = 1.0, 0.0, 0.0, 0.0


@kernel
def write_features(view: DrinkingState, action: int, row: Array) -> None:
    past.write_features(view, action, row)
    if view.quick or action >= FIRST_SHOW:
        return
    out, me, claimer = _as_record(row[_FIRST:]), widened(view.seat), widened(view.turn)
    target = me if action >= DRINK else rules.seat_after(view, me, action - FIRST_CLAIM + 1)
    evidence = raw_scratch(_CELLS, np.float64).view(_BY_SEAT)[0].by_rank
    cards, rank = raw_scratch(RANK_TABLE, np.int8), rules.flipped_rank(view)
    _read_table(view, evidence, cards)

    rest, copies, needed = _NOBODY, cards[rank], 1 + view.claim - view.replaced
    for seat in range(view.players):
        if seat != claimer and seat != target:
            rest = _together(rest, _weights(view, evidence[seat], cards, rank))
    _describe(_chance(rest, _NOBODY, copies, 1), out.bystanders)
    of_claimer = _weights(view, evidence[claimer], cards, rank)
    _describe(_chance(of_claimer, rest, copies, needed), out.claimer)
    if target == claimer:  # a pass has none
        return
    _describe(_chance(_weights(view, evidence[target], cards, rank), rest, copies, 1), out.target)

    for slot in range(view.hand):
        own = rank_of(view.pictures[me, slot])
        cards[own] = max(cards[own] - 1, 0)
    of_other = _weights(view, evidence[claimer + target - me], cards, rank)
    _describe(_chance(of_other, rest, cards[rank], 1 if me == claimer else needed), out.other)


@inline
def _describe(chance: float, out: Record) -> None:
    out.chance, out.log_odds = 2 * chance, past.log_odds(chance)


@kernel
def _read_table(view: DrinkingState, evidence: Array, cards: Array) -> None:
    """By seat and rank, how many times likelier the seat's play is if it holds that rank.

    `cards` gets the number of each rank that were neither flipped nor discarded.
    """
    evidence[:], cards[:] = 1, view.copies
    for flip in range(view.flip + 1):
        rank = rank_of(view.pyramid[flip])
        cards[rank] = max(cards[rank] - 1, 0)
        for seat in range(view.players):
            own, outcome = evidence[seat], view.outcomes[flip, seat, 0]
            if rules.is_take_row(view, rules.row_of(view, flip)):
                own[rank] = _SURE if view.matches[flip, seat] else _FOR_BEING_CAUGHT
            elif outcome == PASSED:
                _weigh(own, rank, _FOR_A_PASS + 1 - view.recall[seat])
            elif outcome >= DRUNK and own[rank] < _SURE:  # a claim of a known card says nothing
                _weigh_claim(view, flip, seat, evidence, cards)
            for claim in range(view.claims_per_card):
                shown = rank_of(view.shown[flip, seat, claim])
                if shown:
                    own[shown] = _SURE
                if shown and view.replace_shown:
                    past.replace_card(view, shown, own)
                    cards[shown] = max(cards[shown] - 1, 0)


@kernel
def _weigh_claim(view: DrinkingState, flip: int, seat: int, evidence: Array, cards: Array) -> None:
    """Take each of its two players to have made the other indifferent."""
    rank, row = rank_of(view.pyramid[flip]), rules.row_of(view, flip)
    claimer, target = evidence[seat], evidence[view.targets[flip, seat, 0]]
    outcome, (false, rate) = view.outcomes[flip, seat, 0], odds.balanced_on_row(view, row)

    # The calls come from those who hold the rank, as far as there are enough of them.
    holds = _chance(_weights(view, target, cards, rank), _NOBODY, cards[rank], 1)
    with_rank = min(rate / (holds + 1e-9), 0.95)
    without = max((rate - holds * with_rank) / (1.001 - holds), 0.05)
    _weigh(
        target, rank, (1 - with_rank) / (1 - without) if outcome == DRUNK else with_rank / without
    )

    if outcome == CAUGHT:
        _weigh(claimer, rank, _FOR_BEING_CAUGHT + (1 - view.recall[seat]) * 5)
    elif outcome == DRUNK:
        holds = _chance(_weights(view, claimer, cards, rank), _NOBODY, cards[rank], 1)
        _weigh(claimer, rank, max((1 - false) * (1 - holds) / (false * holds + 1e-9), 1.0))


@inline
def _weigh(evidence: Array, rank: int, ratio: float) -> None:
    if evidence[rank] < _SURE:
        evidence[rank] = min(evidence[rank] * ratio, _SURE / 2)


@kernel
def _weights(view: DrinkingState, evidence: Array, cards: Array, rank: int) -> Weights:
    ways, hand = past.ways_to_fill(view, evidence, cards, rank), int(view.hand)
    ratio = evidence[rank] / (ways[hand] + 1e-9)
    two, three = ways[max(hand - 2, 0)] * (hand > 1), ways[max(hand - 3, 0)] * (hand > 2)
    return 1.0, ratio * ways[hand - 1], ratio * two, ratio * three


@inline
def _together(a: Weights, b: Weights) -> Weights:
    two = a[2] + 2 * a[1] * b[1] + b[2]
    return 1.0, a[1] + b[1], two, a[3] + 3 * (a[2] * b[1] + a[1] * b[2]) + b[3]


@kernel
def _chance(own: Weights, rest: Weights, copies: int, needed: int) -> float:
    """That of holding the one or two cards `needed`, where the `rest` may hold some too."""
    any_number, too_few = (
        _together(own, rest),
        _together((1.0, own[1] * (needed > 1), 0.0, 0.0), rest),
    )
    every = lacking = 0.0
    for taken in range(len(own)):
        every += CHOOSE[copies, taken] * any_number[taken]
        lacking += CHOOSE[copies, taken] * too_few[taken]
    return 1 - lacking / every


TIERS = (*past.TIERS, MoveFeatures("shown", FIELDS, write_features))
