"""The Pyramid drinking game, in quick and bluff mode."""

import numpy as np

from pyragym import kit
from pyragym.envs.compiled.stack import clear_from
from pyragym.envs.drinking import events, memory, payoffs
from pyragym.envs.drinking.state import (
    CALL,
    CALLED,
    CAUGHT,
    CLAIMING,
    CLAIMS,
    CONTINUE,
    CONTINUING,
    DRINK,
    DRUNK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    FLIPS,
    GIVING,
    OPEN,
    OVER,
    PASS,
    PASSED,
    PROVED,
    RECEIVED,
    RESPONDING,
    SEATS,
    SHOWING,
    SLOTS,
    DrinkingState,
)

RULES_VERSION = 1


@kit.inline
def flipped_rank(state: DrinkingState) -> int:
    return kit.rank_of(int(state.pyramid[state.flip]))


@kit.inline
def row_of(state: DrinkingState, flip: int) -> int:
    row, width = 1, int(state.rows)
    while flip >= width:
        flip, row, width = flip - width, row + 1, width - 1
    return row


@kit.inline
def is_take_row(state: DrinkingState, row: int) -> bool:
    return bool(state.give_take and row % 2 == 0 and row != state.rows)


@kit.inline
def seat_after(state: DrinkingState, seat: int, steps: int) -> int:
    seat += steps
    return seat - int(state.players) if seat >= state.players else seat


@kit.inline
def count_rank(cards: kit.Array, rank: int) -> int:
    count = 0
    for slot in range(SLOTS):
        count += kit.rank_of(cards[slot]) == rank
    return count


@kit.inline
def can_back_claim(state: DrinkingState, hand: kit.Array) -> bool:
    """Whether a claim by this hand is true now. A card proved and replaced on this flip counts."""
    return bool(count_rank(hand, flipped_rank(state)) + state.replaced > state.claim)


@kit.inline
def replaces_shown_card(state: DrinkingState) -> bool:
    return bool(state.replace_shown and state.reserve < kit.DECK_SIZE)


@kit.kernel
def start(state: DrinkingState, key: kit.Key) -> None:
    clear_from(state, "flip")  # all but the options
    state.luck = key
    for seat in range(state.players):
        for slot in range(state.hand):
            card = _deal_card(state)
            state.hands[seat, slot] = state.pictures[seat, slot] = state.received[seat, slot] = card
            if state.quick:
                events.log(state, events.of_card(events.CARD, card))
                state.last_shown[seat, slot] = card
                state.known_held[seat, kit.rank_of(card)] += 1
    for flip in range(payoffs.flip_count(state)):
        state.pyramid[flip] = _deal_card(state)
    _turn_over(state)
    _seek_decision(state)


@kit.kernel
def _deal_card(state: DrinkingState) -> int:
    """The next card that belongs to the deck in use."""
    while True:
        card = state.cards[state.reserve]
        state.reserve += 1
        if kit.rank_of(card) <= state.ranks and card % 4 < state.copies:
            return int(card)


@kit.inline
def step(state: DrinkingState, action: int) -> None:
    state.decided |= 1 << state.seat
    if action < DRINK:
        _pass_or_claim(state, action)
    elif action < FIRST_SHOW:
        _respond(state, action == CALL)
    elif action < FIRST_GIVE:
        _show(state, action - FIRST_SHOW)
    elif action < CONTINUE:
        _give(state, seat_after(state, state.turn, action - FIRST_GIVE + 1))
    else:
        events.log(state, events.CONTINUE)
        _finish(state)
    payoffs.pay(state)


@kit.kernel
def forfeit(state: DrinkingState) -> None:
    payoffs.pay(state)
    state.rewards[state.seat] += payoffs.worst_remaining_payoff(state)
    state.forfeited = True
    _ask(state, OVER, state.seat)


@kit.inline
def _ask(state: DrinkingState, phase: int, seat: int) -> None:
    state.phase, state.seat, state.legal = phase, seat, legal_actions(state, phase)


@kit.inline
def legal_actions(state: DrinkingState, phase: int) -> int:
    if phase == CLAIMING:
        return 1 << PASS | _each_other_seat(state, FIRST_CLAIM)
    if phase == RESPONDING:
        return 1 << DRINK | 1 << CALL
    if phase == SHOWING:
        return (((1 << state.hand) - 1) & ~state.shown_slots) << FIRST_SHOW
    if phase == GIVING:
        return _each_other_seat(state, FIRST_GIVE)
    return 1 << CONTINUE if phase == CONTINUING else 0


@kit.inline
def _each_other_seat(state: DrinkingState, first_action: int) -> int:
    return ((1 << (int(state.players) - 1)) - 1) << first_action


@kit.kernel
def _turn_over(state: DrinkingState) -> None:
    memory.slip(state)
    state.row, state.turn = row_of(state, state.flip), 0
    state.flipped[flipped_rank(state)] += 1
    events.log(state, events.of_card(events.FLIP, state.pyramid[state.flip]))


@kit.kernel
def _seek_decision(state: DrinkingState) -> None:
    """Go on from the start of `turn` until somebody has to choose."""
    state.claim = state.shown_slots = state.replaced = 0
    while True:
        if state.turn < state.players:
            if _begin_turn(state, state.turn):
                return
            state.turn += 1
        elif state.flip + 1 < payoffs.flip_count(state):
            state.flip += 1
            _turn_over(state)
        else:
            _finish(state)
            return


@kit.inline
def _begin_turn(state: DrinkingState, seat: int) -> bool:
    """Returns whether the seat has a decision to make."""
    rank, is_take = flipped_rank(state), is_take_row(state, state.row)
    if not (state.quick or is_take):
        _offer_claim(state)
        return True
    matches = count_rank(state.hands[seat], rank)
    sips = payoffs.capped(state, matches * state.row)
    state.matches[state.flip, seat] = state.known_held[seat, rank] = matches
    if is_take:
        state.drunk[seat] += sips
        state.counted[rank] = 1
        events.log(state, events.MATCHES + matches)
    elif sips:
        state.sips_left = sips
        _ask(state, GIVING, seat)
        return True
    return False


@kit.inline
def _end_turn(state: DrinkingState) -> None:
    state.turn += 1
    _seek_decision(state)


@kit.kernel
def _finish(state: DrinkingState) -> None:
    """A seat that never had a decision needs one turn, to collect its rewards."""
    undecided = ((1 << state.players) - 1) & ~state.decided
    if undecided:
        _ask(state, CONTINUING, kit.lowest_bit(undecided))
    else:
        _ask(state, OVER, 0)


@kit.inline
def _give(state: DrinkingState, drinker: int) -> None:
    events.log(state, events.of_seats(events.GIVE, state.turn, drinker))
    payoffs.hand_over(state, state.turn, drinker, 1)
    state.sips_left -= 1
    if state.sips_left == 0:
        _end_turn(state)


@kit.inline
def _offer_claim(state: DrinkingState) -> None:
    _ask(state, CLAIMING, state.turn)


@kit.inline
def _pass_or_claim(state: DrinkingState, action: int) -> None:
    seat, rank = state.turn, flipped_rank(state)
    entry = (state.flip, seat, state.claim)
    state.lacked[entry] = not can_back_claim(state, state.hands[seat])
    if action == PASS:
        events.log(state, events.PASS + seat)
        state.outcomes[entry] = PASSED
        state.passes[seat] += state.claim == 0
        state.passed[seat, rank] += state.claim == 0
        _end_turn(state)
    else:
        state.target = state.targets[entry] = seat_after(state, seat, action - FIRST_CLAIM + 1)
        events.log(state, events.of_seats(events.CLAIM, seat, state.target))
        state.outcomes[entry] = OPEN
        state.claims[seat] += 1
        state.claimed[seat, rank] += 1
        _ask(state, RESPONDING, state.target)


@kit.inline
def _respond(state: DrinkingState, calls: bool) -> None:
    events.log(state, events.CALL if calls else events.DRINK)
    state.responses[state.target] += 1
    if calls:
        state.calls[state.target] += 1
        state.outcomes[state.flip, state.turn, state.claim] = CALLED
        _ask(state, SHOWING, state.turn)
    else:
        _win_claim(state, DRUNK, payoffs.stake(state))


@kit.kernel
def _show(state: DrinkingState, slot: int) -> None:
    seat, rank = state.turn, flipped_rank(state)
    entry = (state.flip, seat, state.claim)
    state.slots[entry], state.shown[entry] = slot, state.hands[seat, slot]
    events.log(state, events.of_show(slot, state.hands[seat, slot]))
    is_proof = kit.rank_of(state.hands[seat, slot]) == rank
    memory.correct_picture(state, seat, slot)
    _put_back(state, seat, slot, is_proof)
    if is_proof:
        state.proofs[seat] += 1
        _win_claim(state, PROVED, payoffs.doubled_stake(state))
    else:
        state.outcomes[entry] = CAUGHT
        state.times_caught[seat] += 1
        state.caught[seat, rank] += 1
        state.calls_won[state.target] += 1
        payoffs.hand_over(state, state.target, seat, payoffs.doubled_stake(state))
        _end_turn(state)


@kit.inline
def _put_back(state: DrinkingState, seat: int, slot: int, is_proof: bool) -> None:
    card = state.hands[seat, slot]
    rank = kit.rank_of(card)
    # A slot still masked holds the proof of the first claim, so a second proof shows a pair.
    held = max(state.known_held[seat, rank], 1 + (is_proof and state.shown_slots != 0))
    if replaces_shown_card(state):
        newcomer, earlier_shows = _deal_card(state), state.proofs[seat] + state.times_caught[seat]
        state.hands[seat, slot] = state.pictures[seat, slot] = newcomer
        state.received[seat, state.hand + earlier_shows] = newcomer
        events.log(state, events.DRAW + seat)
        state.last_shown[seat, slot] = kit.UNSEEN
        state.known_held[seat, rank] = held - 1
        state.discarded[rank] += 1
        state.replaced += is_proof
    else:
        state.last_shown[seat, slot] = card
        state.known_held[seat, rank] = held
        state.shown_slots |= 1 << slot


@kit.kernel
def _win_claim(state: DrinkingState, outcome: int, sips: int) -> None:
    state.outcomes[state.flip, state.turn, state.claim] = outcome
    payoffs.hand_over(state, state.turn, state.target, sips)
    if state.claim + 1 < state.claims_per_card:
        state.claim += 1
        _offer_claim(state)
    else:
        _end_turn(state)


@kit.kernel
def hide(state: DrinkingState, seat: int) -> None:
    hide_cards(state, seat)
    for other in range(0 if state.phase == OVER else SEATS):
        if other != seat:
            for place in range(RECEIVED):
                state.received[other, place] = kit.UNSEEN
            for flip in range(FLIPS):
                for claim in range(CLAIMS):
                    state.lacked[flip, other, claim] = 0


@kit.inline
def hide_cards(state: DrinkingState, seat: int) -> None:
    """All of `hide` that a view without its history needs."""
    state.viewer, state.luck = seat, 0
    for place in range(kit.DECK_SIZE):
        state.cards[place] = kit.UNSEEN
    for flip in range(state.flip + 1, FLIPS):
        state.pyramid[flip] = kit.UNSEEN
    if state.phase == OVER:  # the final reveal
        return
    if seat != state.seat:
        state.legal = 0
    own = kit.raw_scratch(SLOTS, np.int8)
    for slot in range(SLOTS):
        own[slot] = state.pictures[seat, slot]
    for other in range(SEATS):
        for slot in range(SLOTS):
            state.hands[other, slot] = state.pictures[other, slot] = kit.UNSEEN
    for slot in range(SLOTS):
        state.pictures[seat, slot] = own[slot]
