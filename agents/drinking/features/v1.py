"""A move in the drinking game, described with the one other seat that it concerns.

No feature names a rank or a seat, so one network can play at a table of any size.
"""

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.drinking import odds
from pyragym.agents.drinking.scripted import holds_rank
from pyragym.envs.compiled.jit import Array, State, kernel
from pyragym.envs.core.cards import rank_of
from pyragym.envs.core.encoding import Field, offsets
from pyragym.envs.drinking import payoffs, rules
from pyragym.envs.drinking.observation import unaccounted
from pyragym.envs.drinking.state import (
    CALL,
    CONTINUE,
    DRINK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    PASS,
)

_FIELDS = (
    Field("kind", 8),  # pass, true claim, bluff, drink, call, right show, wrong show, give
    Field("stakes", 8),  # the kind again, as the size of the stake
    Field("table", 11),
    Field("rank", 5),
    Field("my_story", 9),  # how this seat looks to the others
    Field("their_story", 9),
    Field("their_habits", 9),
    Field("my_habits", 7),  # how readily this seat calls, beside the others whom a claimer can pick
    Field("standing", 6),
)
_KIND, _STAKES, _TABLE, _RANK, _MINE, _THEIRS, _HABITS, _MY_HABITS, _STANDING = offsets(_FIELDS)
_NOBODY = -1


@kernel
def write_features(view: State, action: int, out: Array) -> None:
    me, other = 1 * view.seat, _NOBODY
    if action in (PASS, CONTINUE):
        kind = 0
    elif action < DRINK:
        kind, other = 2 - holds_rank(view), rules.seat_after(view, me, action - FIRST_CLAIM + 1)
    elif action < FIRST_SHOW:
        kind, other = 3 + (action == CALL), 1 * view.turn
    elif action < FIRST_GIVE:
        kind = 6 - (rank_of(view.pictures[me, action - FIRST_SHOW]) == rules.flipped_rank(view))
    else:
        kind, other = 7, rules.seat_after(view, me, action - FIRST_GIVE + 1)
    out[_KIND + kind] = 1
    out[_STAKES + kind] = payoffs.stake(view) / 2
    _describe_table(view, me, out)
    if view.quick:
        _describe_standing(view, me, other, out)
        return
    _describe_story(view, me, me, out[_MINE:])
    _describe_my_habits(view, me, out)
    if other != _NOBODY:
        _describe_story(view, me, other, out[_THEIRS:])
        _describe_habits(view, other, out)


@kernel
def _describe_table(view: State, me: int, out: Array) -> None:
    rank, flips_left = rules.flipped_rank(view), payoffs.flip_count(view) - 1 - view.flip
    out[_TABLE] = payoffs.doubled_stake(view) / payoffs.stake(view) - 1
    out[_TABLE + 1] = flips_left / payoffs.flip_count(view)
    out[_TABLE + 2] = flips_left == 0
    out[_TABLE + 3] = view.flip == 0
    out[_TABLE + 4] = view.players / 4
    out[_TABLE + 5] = me / (view.players - 1)
    out[_TABLE + 6] = view.claim
    out[_TABLE + 7] = 4 * (1 - view.recall[me])
    out[_TABLE + 8] = view.sips_left / 3
    out[_TABLE + 9] = view.flipped[rank] > 1
    out[_TABLE + 10] = view.flipped[rank] == view.copies
    out[_RANK + min(unaccounted(view, me, rank), 3)] = 1
    out[_RANK + 4] = rules.count_rank(view.pictures[me], rank)


@kernel
def _describe_story(view: State, me: int, seat: int, out: Array) -> None:
    """What speaks for and against `seat` holding the flipped rank, to those who do not know."""
    rank = rules.flipped_rank(view)
    hidden_slots, hidden, claimed_elsewhere, ruled_out = 1 * view.hand, 0, 0, 0
    for other_rank in range(1, view.ranks + 1):
        hidden_slots -= view.known_held[seat, other_rank]
        left = _copies_in_doubt(view, me, seat, other_rank)
        hidden += left
        if other_rank != rank and view.known_held[seat, other_rank] == 0:
            if view.passed[seat, other_rank] or view.caught[seat, other_rank]:
                ruled_out += left
            elif view.claimed[seat, other_rank]:
                claimed_elsewhere += left > 0
    copies = _copies_in_doubt(view, me, seat, rank)
    is_claiming = seat == view.turn and seat != me
    out[0] = view.known_held[seat, rank] > view.claim
    out[1] = 3 * (1 - odds.chance_of_none(copies, hidden, hidden_slots))
    out[2] = copies == 0 or hidden_slots <= 0 or view.counted[rank] != 0
    out[3] = view.passed[seat, rank] > 0
    out[4] = view.caught[seat, rank] > 0
    out[5] = view.claimed[seat, rank] > is_claiming
    out[6] = claimed_elsewhere / view.hand
    out[7] = 2 * ruled_out / max(hidden, 1)
    out[8] = min(view.times_caught[seat], 3) / 2


@kernel
def _copies_in_doubt(view: State, me: int, seat: int, rank: int) -> int:
    left = unaccounted(view, me, rank)
    if seat == me:  # the others cannot see my hand
        left += rules.count_rank(view.pictures[me], rank) - view.known_held[me, rank]
    return int(left)


@kernel
def _describe_habits(view: State, seat: int, out: Array) -> None:
    claims, passes = view.claims[seat], view.passes[seat]
    responses, calls = view.responses[seat], view.calls[seat]
    out[_HABITS] = 2 * (claims + 0.25) / (claims + passes + 1)
    out[_HABITS + 1] = min(claims, 6) / 3 * (passes == 0)
    out[_HABITS + 2] = (
        2 * view.times_caught[seat] / (view.times_caught[seat] + view.proofs[seat] + 1)
    )
    out[_HABITS + 3] = 2 * _call_rate(view, seat)
    out[_HABITS + 4] = min(responses, 6) / 3 * (calls == 0)
    out[_HABITS + 5] = min(responses, 6) / 3 * (calls == responses)
    out[_HABITS + 6] = 1 / (1 + responses)
    out[_HABITS + 7] = min(view.proofs[seat], 4) / 2
    rivals, rank = 0, rules.flipped_rank(view)
    for other in range(view.players):
        rivals += other != seat and other != view.seat and view.claimed[other, rank] > 0
    out[_HABITS + 8] = min(rivals, 3) / 2


@kernel
def _call_rate(view: State, seat: int) -> float:
    return float((view.calls[seat] + odds.balanced_call_rate(view)) / (view.responses[seat] + 1))


@kernel
def _describe_my_habits(view: State, me: int, out: Array) -> None:
    mine, highest, lowest = _call_rate(view, me), 0.0, 1.0
    for seat in range(view.players):
        if seat not in (me, 1 * view.turn):
            highest = max(highest, _call_rate(view, seat))
            lowest = min(lowest, _call_rate(view, seat))
    out[_MY_HABITS] = 2 * mine
    out[_MY_HABITS + 1] = 1 / (1 + view.responses[me])
    out[_MY_HABITS + 2] = 2 * (mine - highest)
    out[_MY_HABITS + 3] = 2 * (mine - lowest)
    out[_MY_HABITS + 4] = mine >= highest
    out[_MY_HABITS + 5] = mine <= lowest
    out[_MY_HABITS + 6] = mine < odds.balanced_call_rate(view)


@kernel
def _describe_standing(view: State, me: int, other: int, out: Array) -> None:
    most_given = most_drunk = 0
    for seat in range(view.players):
        if seat != me:
            most_given = max(most_given, view.given[seat])
            most_drunk = max(most_drunk, view.drunk[seat])
    out[_STANDING] = (view.given[me] + view.sips_left - most_given) / 6
    out[_STANDING + 1] = (view.drunk[me] - most_drunk) / 6
    if other != _NOBODY:
        out[_STANDING + 2] = (view.drunk[other] - most_drunk) / 3
        out[_STANDING + 3] = view.drunk[other] == most_drunk
        out[_STANDING + 4] = view.sips[other, me] / 6
        out[_STANDING + 5] = view.sips[me, other] / 6


FEATURES = MoveFeatures("drinking", 1, sum(field.size for field in _FIELDS), write_features)
