"""The observation `table`: this moment alone, with each card of the hand shown only once.

No field is worked out from the hand, so a player has to remember it.
"""

from pyragym import kit
from pyragym.envs.drinking import events, payoffs
from pyragym.envs.drinking.rules import flipped_rank, seat_after
from pyragym.envs.drinking.state import (
    CLAIMS,
    CONTINUING,
    FLIPS,
    OPEN,
    OUTCOMES,
    OVER,
    PHASES,
    RESPONDING,
    SEATS,
    SHOWING,
    SLOTS,
    DrinkingState,
)

_USUAL_SIPS = 30
_MOST_SIPS = 10 * FLIPS * SEATS * CLAIMS / _USUAL_SIPS
_OUTCOMES = len(OUTCOMES) - 1  # without that of a seat that has had no turn

_SHARED = (
    kit.Field("phase", len(PHASES)),
    kit.Field("position", 1),
    kit.Field("flips_left", 1),
    kit.Field("row", 1),
    kit.Field("stake", 1),
    kit.Field("doubled_stake", 1),
    kit.Field("sips_left", 1),
    kit.Field("second_claim", 1),
    kit.Field("rank", kit.RANKS),
    kit.Field("hand", SLOTS * kit.RANKS),
)
_SEAT = (
    kit.Field("seated", 1),
    kit.Field("is_claimer", 1),
    kit.Field("is_target", 1),
    kit.Field("given", 1, _MOST_SIPS),
    kit.Field("drunk", 1, _MOST_SIPS),
    kit.Field("outcomes", CLAIMS * _OUTCOMES),
    kit.Field("targets", SEATS),
    kit.Field("shown", SLOTS),
)
_PHASE, _NUMBERS, *_, _RANK, _HAND = kit.offsets(_SHARED)
_SEATED, _IS_CLAIMER, _IS_TARGET, _GIVEN, _DRUNK, _OUTCOME, _TARGETS, _SHOWN = kit.offsets(_SEAT)
_SHARED_SIZE, _SEAT_SIZE = (sum(field.size for field in each) for each in (_SHARED, _SEAT))


@kit.kernel
def slots_in_sight(state: DrinkingState, seat: int) -> int:
    """Of a seat's own hand: all before its first move, and then just a card that it has drawn."""
    if state.quick or not kit.has_bit(int(state.decided), seat):
        return (1 << int(state.hand)) - 1
    for index in range(state.event_count - 1, 0, -1):  # back to the seat's last move
        token, before = int(state.events[index]), int(state.events[index - 1])
        if token == events.DRAW + seat:
            return 1 << (before - events.SHOW) // kit.RANKS
        has_claimed = (token - events.CLAIM) // SEATS == seat
        has_answered = events.DRINK <= token <= events.CALL
        has_answered = has_answered and (before - events.CLAIM) % SEATS == seat
        if token == events.PASS + seat or has_claimed or has_answered:
            break
    return 0


@kit.kernel
def write_table(state: DrinkingState, seat: int, out: kit.Array) -> None:
    if state.phase != OVER:
        out[_PHASE + state.phase] = 1
    out[_NUMBERS] = seat / (SEATS - 1)
    out[_NUMBERS + 1] = (payoffs.flip_count(state) - 1 - state.flip) / (FLIPS - 1)
    out[_NUMBERS + 2] = state.row / 5
    out[_NUMBERS + 3] = payoffs.stake(state) / 5
    out[_NUMBERS + 4] = payoffs.doubled_stake(state) / 10
    out[_NUMBERS + 5] = state.sips_left / 10
    out[_NUMBERS + 6] = state.claim
    out[_RANK + flipped_rank(state) - 1] = 1
    in_sight = slots_in_sight(state, seat)
    for slot in range(state.hand):
        if kit.has_bit(in_sight, slot):
            out[_HAND + slot * kit.RANKS + kit.rank_of(state.pictures[seat, slot]) - 1] = 1
    for steps in range(state.players):
        block = out[_SHARED_SIZE + steps * _SEAT_SIZE :]
        _write_seat(state, seat, seat_after(state, seat, steps), block)


@kit.inline
def _write_seat(state: DrinkingState, observer: int, seat: int, out: kit.Array) -> None:
    out[_SEATED] = 1
    out[_IS_CLAIMER] = seat == state.turn and state.phase < CONTINUING
    out[_IS_TARGET] = seat == state.target and RESPONDING <= state.phase <= SHOWING
    out[_GIVEN], out[_DRUNK] = state.given[seat] / _USUAL_SIPS, state.drunk[seat] / _USUAL_SIPS
    for claim in range(CLAIMS):
        entry = state.flip, seat, claim
        if state.outcomes[entry]:
            out[_OUTCOME + claim * _OUTCOMES + state.outcomes[entry] - 1] = 1
        if state.outcomes[entry] >= OPEN:
            out[_TARGETS + (state.targets[entry] - observer) % state.players] = 1
        if state.shown[entry]:
            out[_SHOWN + state.slots[entry]] = kit.rank_of(state.shown[entry]) / kit.RANKS
    for slot in range(state.hand if state.quick else 0):  # the hands lie open
        out[_SHOWN + slot] = kit.rank_of(state.last_shown[seat, slot]) / kit.RANKS


_SEATS = (each._replace(name=f"seat{seat}.{each.name}") for seat in range(SEATS) for each in _SEAT)
TABLE = kit.Encoding((*_SHARED, *_SEATS), write_table, "table")
