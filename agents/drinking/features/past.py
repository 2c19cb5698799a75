"""The second tier, which remembers: it reads each seat's turns in order, and tracks my own slots.

How often to bluff or call depends above all on how likely the claim was before it was made. That
chance is worked out here by Bayes' rule, taking every player for an ordinary bluffer.
"""

import numpy as np

from pyragym.agents.core.features import Feature, Group, MoveFeatures, Record, overlay, size_of
from pyragym.agents.drinking.features import summary
from pyragym.agents.drinking.features.summary import RANK_TABLE
from pyragym.agents.drinking.odds import CHOOSE
from pyragym.agents.drinking.scripted import holds_rank
from pyragym.envs.compiled.bits import widened
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import raw_scratch, scratch
from pyragym.envs.core.cards import rank_of
from pyragym.envs.drinking import orders, payoffs, rules
from pyragym.envs.drinking.state import (
    CAUGHT,
    DRINK,
    DRUNK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    PASSED,
    SLOTS,
    DrinkingState,
)

_BELIEF = (
    Feature("chance", "chance of a true claim, from the turns so far"),
    Feature("log_odds", "the same as log-odds"),
    Feature("is_impossible", "a claim cannot be true"),
    Feature("evidence", "how far the turns on this rank speak for holding it"),
    Feature("hidden_slots", "cards that nobody else knows"),
)
_PROSPECTS = (
    Feature("shown", "stakes to come on ranks shown"),
    Feature("claimed", "stakes to come on ranks claimed"),
    Feature("denied", "stakes to come on ranks passed or caught on"),
)
_OWN_FIELDS = (
    Group("my_image", "my hand, to one who sees no hand", _BELIEF),
    Group("their_hand", "the other player's hand, given mine", _BELIEF),
    Group("my_prospects", "my prospects", _PROSPECTS),
    Group("their_prospects", "the other player's prospects", _PROSPECTS),
    Feature("stakes_to_come", "the stakes of all the later flips"),
    Feature("stakes_on_held", "stakes to come on ranks that I hold and have not shown"),
    Feature("stakes_on_rank", "stakes to come on this rank"),
    Feature("chance_of_proof", "chance that my likeliest slot, or the one shown, has the rank"),
    Feature("shows_known_card", "the slot shown has been shown before"),
    Feature("their_forgetfulness", "how easily the other player forgets"),
    Feature("cards_are_replaced", "a card that is shown now will be replaced"),
    Feature("two_claims", "a player may claim twice on a flip"),
)
FIELDS = (*summary.FIELDS, *_OWN_FIELDS)
_FIRST, _as_record = size_of(summary.FIELDS), overlay(_OWN_FIELDS)

# How many times likelier each outcome is from a seat that holds the rank.
_FOR_A_PASS, _FOR_A_CLAIM, _FOR_BEING_CAUGHT, _MOST_EVIDENCE = 0.05, 6.0, 0.01, 40.0


@kernel
def write_features(view: DrinkingState, action: int, row: Array) -> None:
    summary.write_features(view, action, row)
    if view.quick:
        return
    out, me = _as_record(row[_FIRST:]), widened(view.seat)
    unplaced, in_doubt = raw_scratch(RANK_TABLE, np.int8), raw_scratch(RANK_TABLE, np.int8)
    summary.count_unplaced(view, me, unplaced)
    summary.count_in_doubt(view, me, unplaced, in_doubt)
    stakes_a_card = _describe_future(view, me, unplaced, out)
    _describe_slots(view, me, action, out)
    out.cards_are_replaced = rules.replaces_shown_card(view)
    out.two_claims = view.claims_per_card - 1

    evidence = raw_scratch(RANK_TABLE, np.float64)
    _weigh_ranks(view, me, evidence)
    _describe_belief(view, me, evidence, in_doubt, out.my_image)
    _describe_prospects(view, me, evidence, unplaced, stakes_a_card, out.my_prospects)
    if FIRST_CLAIM <= action < FIRST_SHOW:
        is_claim = action < DRINK
        other = rules.seat_after(view, me, action - FIRST_CLAIM + 1) if is_claim else int(view.turn)
        _weigh_ranks(view, other, evidence)
        _describe_belief(view, other, evidence, unplaced, out.their_hand)
        _describe_prospects(view, other, evidence, unplaced, stakes_a_card, out.their_prospects)
        out.their_forgetfulness = 4 * (1 - view.recall[other])


@kernel
def _weigh_ranks(view: DrinkingState, seat: int, evidence: Array) -> None:
    """For each rank, how many times likelier the seat's settled turns are if it hides that rank."""
    for rank in range(RANK_TABLE):
        evidence[rank] = 1
    for flip in range(view.flip + 1):
        rank, outcome = rank_of(view.pyramid[flip]), view.outcomes[flip, seat, 0]
        if outcome == PASSED:
            evidence[rank] *= _FOR_A_PASS
        elif outcome == DRUNK:
            evidence[rank] = min(evidence[rank] * _FOR_A_CLAIM, _MOST_EVIDENCE)
        elif outcome == CAUGHT:
            evidence[rank] *= _FOR_BEING_CAUGHT + (1 - view.recall[seat]) * 5
        for claim in range(view.claims_per_card if view.replace_shown else 0):
            if view.shown[flip, seat, claim]:
                replace_card(view, rank_of(view.shown[flip, seat, claim]), evidence)
    for rank in range(1, RANK_TABLE):
        # A card that everyone knows explains the claims on its rank.
        is_ruled_out = (view.counted[rank] != 0) & (not view.replace_shown)
        evidence[rank] = (1 if view.known_held[seat, rank] else evidence[rank]) * (not is_ruled_out)


@inline
def replace_card(view: DrinkingState, discarded: int, evidence: Array) -> None:
    """The discard explains the claims on its rank, and the new card may be of any rank."""
    evidence[discarded] = min(evidence[discarded], 1)
    for rank in range(RANK_TABLE):
        evidence[rank] += max(1 - evidence[rank], 0) / view.hand


@inline
def ways_to_fill(
    view: DrinkingState, evidence: Array, cards: Array, rank: int
) -> tuple[float, ...]:
    """The weight of all the ways to fill 0 to 4 slots with `cards` of other ranks than this."""
    one = two = three = four = 0.0
    for each in range(1, view.ranks + 1):
        choose, weight = CHOOSE[max(cards[each], 0)], evidence[each] * (each != rank)
        four += weight * (choose[1] * three + choose[2] * two + choose[3] * one + choose[4])
        three += weight * (choose[1] * two + choose[2] * one + choose[3])
        two += weight * (choose[1] * one + choose[2])
        one += weight * choose[1]
    return 1.0, one, two, three, four


@inline
def log_odds(chance: float) -> float:
    """Scaled, and finite even for a certainty."""
    return float(np.log((chance + 0.003) / (1.003 - chance)) / 3)


@kernel
def _describe_belief(
    view: DrinkingState, seat: int, evidence: Array, cards: Array, belief: Record
) -> None:
    """`cards` has, by rank, those that could be in the seat's hidden slots."""
    rank, slots = rules.flipped_rank(view), int(view.hand)
    for each in range(1, view.ranks + 1):
        slots -= view.known_held[seat, each]
    ways = ways_to_fill(view, evidence, cards, rank)

    needed = 1 - view.known_held[seat, rank] + (view.claim - view.replaced) * (seat == view.turn)
    true = false = 0.0
    for taken in range(slots + 1):
        weight = CHOOSE[max(cards[rank], 0), taken] * ways[slots - taken]
        weight *= evidence[rank] if taken else 1
        true, false = true + weight * (taken >= needed), false + weight * (taken < needed)
    chance = true / (true + false) if true else 0.0
    belief.chance, belief.is_impossible = 2 * chance, chance == 0
    belief.log_odds = log_odds(chance)
    belief.evidence = np.log(evidence[rank] + 0.003) / 3
    belief.hidden_slots = slots / 2


@kernel
def _describe_future(view: DrinkingState, me: int, unplaced: Array, out: Record) -> float:
    """Returns the stakes to come, shared out among the cards that I cannot place."""
    stakes = cards = held = 0
    flips_left = payoffs.flip_count(view) - 1 - view.flip
    for width in range(1, view.rows + 1):  # from the apex down
        flips = min(width, flips_left)
        stakes += flips * payoffs.capped(view, view.rows + 1 - width)
        flips_left -= flips
    for rank in range(1, view.ranks + 1):
        cards += unplaced[rank]
    for slot in range(view.hand):
        rank = rank_of(view.pictures[me, slot])
        held += unplaced[rank] * (view.known_held[me, rank] == 0)
    stakes_a_card = stakes / max(cards, 1)
    out.stakes_to_come = stakes / 20
    out.stakes_on_held = held * stakes_a_card / 4
    out.stakes_on_rank = unplaced[rules.flipped_rank(view)] * stakes_a_card / 2
    return stakes_a_card


@kernel
def _describe_prospects(
    view: DrinkingState,
    seat: int,
    evidence: Array,
    unplaced: Array,
    stakes_a_card: float,
    out: Record,
) -> None:
    shown = claimed = denied = 0
    for rank in range(1, view.ranks + 1):
        shown += unplaced[rank] * (view.known_held[seat, rank] > 0)
        claimed += unplaced[rank] * (evidence[rank] > 1)
        denied += unplaced[rank] * (evidence[rank] < 0.5)
    out.shown, out.claimed = shown * stakes_a_card / 4, claimed * stakes_a_card / 4
    out.denied = denied * stakes_a_card / 8


@kernel
def _describe_slots(view: DrinkingState, me: int, action: int, out: Record) -> None:
    is_show = FIRST_SHOW <= action < FIRST_GIVE
    if is_show:
        out.shows_known_card = view.last_shown[me, action - FIRST_SHOW] != 0
    if holds_rank(view) and (is_show or FIRST_CLAIM <= action < DRINK):
        by_slot, rank = scratch(SLOTS, np.float64), rules.flipped_rank(view)
        if view.recall[me] < 1:
            orders.chances_by_slot(view, rank, by_slot)
        else:
            for slot in range(view.hand):
                by_slot[slot] = rank_of(view.pictures[me, slot]) == rank
        for slot in range(view.hand):
            is_offered = action == FIRST_SHOW + slot if is_show else ~view.shown_slots >> slot & 1
            out.chance_of_proof = max(out.chance_of_proof, 2 * by_slot[slot] * is_offered)


TIERS = (*summary.TIERS, MoveFeatures("past", FIELDS, write_features))
