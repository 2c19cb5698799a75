"""A move in the drinking game, described with the one other seat that it concerns.

No feature names a rank or a seat, so one network can play at a table of any size. In the phrases,
"I" is the player to move, and "the other player" its target or the claimer whom it answers.
"""

import numpy as np

from pyragym.agents.core.features import (
    Axis,
    Feature,
    Group,
    MoveFeatures,
    Record,
    capped_axis,
    overlay,
)
from pyragym.agents.drinking import odds
from pyragym.agents.drinking.scripted import holds_rank
from pyragym.envs.compiled.bits import widened
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.drinking import payoffs, rules
from pyragym.envs.drinking.state import (
    CALL,
    CONTINUE,
    DRINK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    PASS,
    SEATS,
    SLOTS,
    DrinkingState,
)

_KIND = Axis(
    "kind",
    (
        "pass or continue",
        "true claim",
        "bluff",
        "drink",
        "call",
        "show a slot remembered as right",
        "show a slot remembered as wrong",
        "give a sip",
    ),
)
_STORY = (
    Feature("known_to_hold", "known to hold enough of this rank for the claim"),
    Feature("chance_of_holding", "chance of this rank among the cards not shown"),
    Feature("cannot_hide_rank", "cannot have this rank among the cards not shown"),
    Feature("passed", "passed on this rank before"),
    Feature("caught", "was caught claiming this rank"),
    Feature("claimed", "has claimed this rank, apart from a claim that I am answering"),
    Feature("other_claims", "other ranks claimed, and neither shown nor put in doubt"),
    Feature(
        "ruled_out",
        "share of the unplaced cards that passes and failed claims on other ranks rule out",
    ),
    Feature("times_caught", "times caught, up to 3"),
)
FIELDS = (
    Feature("kind", "the move", (_KIND,)),
    Feature("stake", "the stake of the move", (_KIND,)),
    Feature("call_raise", "how much a call raises the stake, after the cap"),
    Feature("flips_left", "share of the flips still to come"),
    Feature("is_last_flip", "this is the top card"),
    Feature("is_first_flip", "this is the first card"),
    Feature("players", "players at the table"),
    Feature("seat_order", "how late I act on each flip"),
    Feature("is_second_claim", "this turn is at its second claim"),
    Feature("forgetfulness", "how easily I forget where my cards lie"),
    Feature("sips_to_give", "sips that I have yet to hand out"),
    Feature("rank_repeats", "this rank has been flipped before"),
    Feature("rank_exhausted", "every card of this rank has been flipped"),
    Feature("unplaced", "this rank", (capped_axis("cards that I cannot place", 0, 3),)),
    Feature("held", "cards of this rank in my hand"),
    Group("my_story", "my hand as the others see it", _STORY),
    Group("their_story", "the other player's hand", _STORY),
    Feature("their_claim_rate", "how often the other player claims"),
    Feature("they_always_claim", "claims by the other player, who has never passed"),
    Feature("their_caught_rate", "how often the other player shows a wrong card when called"),
    Feature("their_call_rate", "how often the other player calls"),
    Feature("they_never_call", "claims answered by the other player, who has never called"),
    Feature("they_always_call", "claims answered by the other player, who has always called"),
    Feature("their_calls_untested", "how few claims the other player has answered"),
    Feature("their_proofs", "claims that the other player has proved, up to 4"),
    Feature("rival_claimers", "players besides us two who have claimed this rank, up to 3"),
    Feature("my_call_rate", "how often I call"),
    Feature("my_calls_untested", "how few claims I have answered"),
    Feature("calls_over_highest", "my call rate minus the highest of the claimer's other targets"),
    Feature("calls_over_lowest", "my call rate minus the lowest of the claimer's other targets"),
    Feature("i_call_most", "none of the claimer's other targets calls more often than I do"),
    Feature("i_call_least", "none of the claimer's other targets calls less often than I do"),
    Feature("i_call_too_little", "I call so seldom that bluffing me pays"),
    Feature("giving_lead", "my lead in sips given, counting those yet to hand out"),
    Feature("drinking_lead", "my lead in sips drunk"),
    Feature(
        "their_drinking_lead", "sips drunk by the other player, against the most of anyone but me"
    ),
    Feature("they_drank_most", "the other player has drunk the most, leaving me aside"),
    Feature("sips_from_them", "sips that the other player has given me"),
    Feature("sips_to_them", "sips that I have given the other player"),
)
_as_record = overlay(FIELDS)
_NOBODY = -1
RANK_TABLE = KING + 1  # the size of an array by rank


@kernel
def write_features(view: DrinkingState, action: int, row: Array) -> None:
    me = widened(view.seat)
    out, other = _as_record(row), _NOBODY
    if action in (PASS, CONTINUE):
        kind = 0
    elif action < DRINK:
        kind, other = 2 - holds_rank(view), rules.seat_after(view, me, action - FIRST_CLAIM + 1)
    elif action < FIRST_SHOW:
        kind, other = 3 + (action == CALL), int(view.turn)
    elif action < FIRST_GIVE:
        kind = 6 - (rank_of(view.pictures[me, action - FIRST_SHOW]) == rules.flipped_rank(view))
    else:
        kind, other = 7, rules.seat_after(view, me, action - FIRST_GIVE + 1)
    out.kind[kind] = 1
    out.stake[kind] = payoffs.stake(view) / 2
    unplaced = raw_scratch(RANK_TABLE, np.int8)
    count_unplaced(view, me, unplaced)
    _describe_table(view, me, unplaced, out)
    if view.quick:
        _describe_standing(view, me, other, out)
        return
    in_doubt = raw_scratch(RANK_TABLE, np.int8)
    count_in_doubt(view, me, unplaced, in_doubt)
    _describe_story(view, me, me, in_doubt, out.my_story)
    _describe_my_habits(view, me, out)
    if other != _NOBODY:
        _describe_story(view, me, other, unplaced, out.their_story)
        _describe_habits(view, other, out)


@inline
def count_unplaced(view: DrinkingState, me: int, unplaced: Array) -> None:
    """`unaccounted` for every rank at once."""
    for rank in range(RANK_TABLE):
        placed = view.flipped[rank] + view.discarded[rank] - view.known_held[me, rank]
        for seat in range(SEATS):
            placed += view.known_held[seat, rank]
        unplaced[rank] = view.copies - placed
    for slot in range(SLOTS):
        unplaced[rank_of(view.pictures[me, slot])] -= 1


@inline
def count_in_doubt(view: DrinkingState, me: int, unplaced: Array, in_doubt: Array) -> None:
    """By rank, the cards that one who cannot see my hand cannot place."""
    for rank in range(RANK_TABLE):
        in_doubt[rank] = unplaced[rank] - view.known_held[me, rank]
    for slot in range(SLOTS):
        in_doubt[rank_of(view.pictures[me, slot])] += 1


@kernel
def _describe_table(view: DrinkingState, me: int, unplaced: Array, out: Record) -> None:
    rank, flips_left = rules.flipped_rank(view), payoffs.flip_count(view) - 1 - view.flip
    out.call_raise = payoffs.doubled_stake(view) / payoffs.stake(view) - 1
    out.flips_left = flips_left / payoffs.flip_count(view)
    out.is_last_flip = flips_left == 0
    out.is_first_flip = view.flip == 0
    out.players = view.players / 4
    out.seat_order = me / (view.players - 1)
    out.is_second_claim = view.claim
    out.forgetfulness = 4 * (1 - view.recall[me])
    out.sips_to_give = view.sips_left / 3
    out.rank_repeats = view.flipped[rank] > 1
    out.rank_exhausted = view.flipped[rank] == view.copies
    out.unplaced[min(unplaced[rank], 3)] = 1
    out.held = rules.count_rank(view.pictures[me], rank)


@kernel
def _describe_story(
    view: DrinkingState, me: int, seat: int, in_doubt: Array, story: Record
) -> None:
    """What speaks for and against `seat` holding the flipped rank, to those who do not know."""
    rank = rules.flipped_rank(view)
    hidden_slots, hidden, claimed_elsewhere, ruled_out = int(view.hand), 0, 0, 0
    for each in range(1, view.ranks + 1):  # with no branch, which would often be mispredicted
        left, held = in_doubt[each], view.known_held[seat, each]
        is_open = (each != rank) & (held == 0)
        is_denied = (view.passed[seat, each] != 0) | (view.caught[seat, each] != 0)
        is_claimed = (view.claimed[seat, each] != 0) & (not is_denied)
        hidden_slots, hidden = hidden_slots - held, hidden + left
        ruled_out += left * (is_open & is_denied)
        claimed_elsewhere += is_open & is_claimed & (left > 0)
    copies = in_doubt[rank]
    is_claiming = seat == view.turn and seat != me
    story.known_to_hold = view.known_held[seat, rank] > view.claim
    story.chance_of_holding = 3 * (1 - odds.chance_of_none(copies, hidden, hidden_slots))
    story.cannot_hide_rank = copies == 0 or hidden_slots <= 0 or view.counted[rank] != 0
    story.passed = view.passed[seat, rank] > 0
    story.caught = view.caught[seat, rank] > 0
    story.claimed = view.claimed[seat, rank] > is_claiming
    story.other_claims = claimed_elsewhere / view.hand
    story.ruled_out = 2 * ruled_out / max(hidden, 1)
    story.times_caught = min(view.times_caught[seat], 3) / 2


@kernel
def _describe_habits(view: DrinkingState, seat: int, out: Record) -> None:
    claims, passes = view.claims[seat], view.passes[seat]
    responses, calls = view.responses[seat], view.calls[seat]
    out.their_claim_rate = 2 * (claims + 0.25) / (claims + passes + 1)
    out.they_always_claim = min(claims, 6) / 3 * (passes == 0)
    out.their_caught_rate = (
        2 * view.times_caught[seat] / (view.times_caught[seat] + view.proofs[seat] + 1)
    )
    out.their_call_rate = 2 * _call_rate(view, seat)
    out.they_never_call = min(responses, 6) / 3 * (calls == 0)
    out.they_always_call = min(responses, 6) / 3 * (calls == responses)
    out.their_calls_untested = 1 / (1 + responses)
    out.their_proofs = min(view.proofs[seat], 4) / 2
    rivals, rank = 0, rules.flipped_rank(view)
    for other in range(view.players):
        rivals += other != seat and other != view.seat and view.claimed[other, rank] > 0
    out.rival_claimers = min(rivals, 3) / 2


@kernel
def _call_rate(view: DrinkingState, seat: int) -> float:
    return float((view.calls[seat] + odds.balanced_call_rate(view)) / (view.responses[seat] + 1))


@kernel
def _describe_my_habits(view: DrinkingState, me: int, out: Record) -> None:
    mine, highest, lowest = _call_rate(view, me), 0.0, 1.0
    for seat in range(view.players):
        if seat != me and seat != view.turn:
            highest = max(highest, _call_rate(view, seat))
            lowest = min(lowest, _call_rate(view, seat))
    out.my_call_rate = 2 * mine
    out.my_calls_untested = 1 / (1 + view.responses[me])
    out.calls_over_highest = 2 * (mine - highest)
    out.calls_over_lowest = 2 * (mine - lowest)
    out.i_call_most = mine >= highest
    out.i_call_least = mine <= lowest
    out.i_call_too_little = mine < odds.balanced_call_rate(view)


@kernel
def _describe_standing(view: DrinkingState, me: int, other: int, out: Record) -> None:
    most_given = most_drunk = 0
    for seat in range(view.players):
        if seat != me:
            most_given = max(most_given, view.given[seat])
            most_drunk = max(most_drunk, view.drunk[seat])
    out.giving_lead = (view.given[me] + view.sips_left - most_given) / 6
    out.drinking_lead = (view.drunk[me] - most_drunk) / 6
    if other != _NOBODY:
        out.their_drinking_lead = (view.drunk[other] - most_drunk) / 3
        out.they_drank_most = view.drunk[other] == most_drunk
        out.sips_from_them = view.sips[other, me] / 6
        out.sips_to_them = view.sips[me, other] / 6


TIERS = (MoveFeatures("summary", FIELDS, write_features),)
