"""A whole table from one seat's view, each as likely as chance alone makes it.

What a player chose to do is no evidence here: only the cards shown, and the counts on take rows.
One other seat after another draws the rest of its hand and a history of its order, until they fit.

That is exact, unless shown cards are replaced and there has been a take row. Then what one seat may
hold depends on the others, so each is drawn again a few times, given the rest: Gibbs sampling.
"""

import numpy as np

from pyragym import kit
from pyragym.envs.drinking import memory, payoffs, rules
from pyragym.envs.drinking.orders import (
    LIKELIHOODS_SIZE,
    ORDERS,
    sample_orders,
    sample_own_order,
    weigh_orders,
)
from pyragym.envs.drinking.state import (
    CLAIMS,
    FLIPS,
    OVER,
    PROVED,
    RECEIVED,
    SEATS,
    SLOTS,
    DrinkingState,
)

_GIBBS_SWEEPS = 4
_FIRST_PATIENCE = 2000  # tries at one hand, before the hands drawn earlier are blamed
_FOR_EVER = 2**62
_TURNS, _TIMES = FLIPS * CLAIMS, FLIPS + 1
_OWN_ORDER = 2 + FLIPS + kit.DECK_SIZE  # a random stream, after those of the cards


@kit.kernel
def resample(view: DrinkingState, key: kit.Key) -> None:
    """Of `cards`, only the reserve is filled in, since no rule reads the others again."""
    view.luck, view.legal = kit.random_bits(key, 0), rules.legal_actions(view, view.phase)
    if view.phase == OVER:  # the final reveal has shown all that matters
        return
    kept, replaced = kit.scratch(SEATS, np.int64), kit.scratch(SEATS, np.int64)
    _sort_shows(view, kept, replaced)
    unseen = unseen_cards(view)
    if view.quick:
        for seat in range(view.players):
            for slot in range(view.hand):
                card = view.received[seat, slot] = view.last_shown[seat, slot]
                view.hands[seat, slot] = view.pictures[seat, slot] = card
    else:
        sample_own_order(view, kit.random_bits(key, _OWN_ORDER))
        unseen = _draw_hands(view, unseen, kept, replaced, kit.random_bits(key, 1))
    deal_the_rest(view, unseen, key)


@kit.kernel
def deal_the_rest(view: DrinkingState, unseen: int, key: kit.Key) -> None:
    """Shuffle the cards that are in no hand into the face-down pyramid and the reserve."""
    for flip in range(view.flip + 1, payoffs.flip_count(view)):
        view.pyramid[flip], unseen = _take(unseen, kit.random_bits(key, 2 + flip))
    for place in range(view.reserve, min(view.reserve + kit.count_bits(unseen), kit.DECK_SIZE)):
        view.cards[place], unseen = _take(unseen, kit.random_bits(key, 2 + FLIPS + place))


@kit.inline
def _take(cards: int, bits: kit.Key) -> tuple[int, int]:
    """Any one of a set of cards, and the others."""
    card = kit.nth_bit(cards, kit.below(bits, kit.count_bits(cards)))
    return card, cards & ~(1 << card)


@kit.kernel
def _sort_shows(view: DrinkingState, kept: kit.Array, replaced: kit.Array) -> None:
    """For each seat, a bit for each (flip, claim). Cards are replaced while the reserve lasts."""
    replacements = view.discarded.sum()
    for flip in range(view.flip + 1):
        for seat in range(view.players):
            for claim in range(CLAIMS):
                if view.shown[flip, seat, claim]:
                    shows = replaced if replacements > 0 else kept
                    shows[seat] |= 1 << flip * CLAIMS + claim
                    replacements -= 1


@kit.kernel
def public_cards(state: DrinkingState) -> int:
    """A bit for each card that everyone has seen."""
    cards = 0
    for flip in range(state.flip + 1):
        cards |= 1 << state.pyramid[flip]
        for seat in range(state.players):
            for claim in range(CLAIMS):
                cards |= 1 << state.shown[flip, seat, claim]
    for seat in range(state.players):
        for slot in range(state.hand):
            cards |= 1 << state.last_shown[seat, slot]
    return cards


@kit.kernel
def unseen_cards(view: DrinkingState) -> int:
    """A bit for each card of the deck in use that the viewer has not seen."""
    cards = 0
    for rank in range(1, view.ranks + 1):
        cards |= ((1 << view.copies) - 1) << 4 * rank
    for slot in range(view.hand):
        cards &= ~(1 << view.pictures[view.viewer, slot])
    return cards & ~public_cards(view)


@kit.kernel
def _draw_hands(
    view: DrinkingState, unseen: int, kept: kit.Array, replaced: kit.Array, key: kit.Key
) -> int:
    """Returns the cards that are still unseen and in no hand."""
    left, seat, patience = unseen, 0, _FIRST_PATIENCE
    while seat < view.players:
        key = kit.random_bits(key, 0)
        if _draw_hand(view, seat, left, kept[seat], replaced[seat], patience, key):
            left, seat = left & ~cards_of(view, seat), seat + 1
        else:  # an earlier seat may have drawn a card that this one must hold
            left, seat, patience = unseen, 0, patience + patience // 4
    for _ in range(_GIBBS_SWEEPS if view.discarded.any() and view.counted.any() else 0):
        for seat in range(view.players):
            key, left = kit.random_bits(key, 0), left | cards_of(view, seat) & unseen
            _draw_hand(view, seat, left, kept[seat], replaced[seat], _FOR_EVER, key)
            left &= ~cards_of(view, seat)
    return left


@kit.inline
def cards_of(state: DrinkingState, seat: int) -> int:
    cards = 0
    for slot in range(state.hand):
        cards |= 1 << state.pictures[seat, slot]
    return cards


@kit.kernel
def _draw_hand(
    view: DrinkingState, seat: int, unseen: int, kept: int, replaced: int, tries: int, key: kit.Key
) -> bool:
    """Returns whether one of the tries fitted, and is now the seat's hand."""
    if seat == view.viewer:
        return True
    cards, path = kit.scratch(SLOTS, np.int8), kit.raw_scratch(_TIMES, np.int64)
    likelihoods, trial = kit.raw_scratch(LIKELIHOODS_SIZE, np.float64), kit.copy_of(view)
    known = _list_known_cards(view, seat, kept, cards)
    weigh_orders(view, seat, cards, kept, likelihoods)
    for attempt in range(1, tries + 1):
        bits, left = kit.random_bits(key, attempt), unseen
        for index in range(known, view.hand):
            cards[index], left = _take(left, kit.random_bits(bits, index))
        sample_orders(view, seat, likelihoods, kit.random_bits(bits, SLOTS), path)
        if _replay(trial, view, seat, cards, path, replaced):
            for slot in range(view.hand):
                view.hands[seat, slot] = trial.hands[seat, slot]
                view.pictures[seat, slot] = trial.pictures[seat, slot]
            for place in range(RECEIVED):
                view.received[seat, place] = trial.received[seat, place]
            for flip in range(view.flip + 1):
                for claim in range(CLAIMS):
                    view.lacked[flip, seat, claim] = trial.lacked[flip, seat, claim]
            return True
    return False


@kit.inline
def _list_known_cards(view: DrinkingState, seat: int, kept: int, cards: kit.Array) -> int:
    """Of those that the seat holds now. Returns how many."""
    known = 0
    for turn in range(_TURNS):
        if kit.has_bit(kept, turn):
            known |= 1 << view.shown[turn // CLAIMS, seat, turn % CLAIMS]
    for index in range(kit.count_bits(known)):
        cards[index] = kit.nth_bit(known, index)
    return kit.count_bits(known)


@kit.kernel
def _replay(
    trial: DrinkingState,
    view: DrinkingState,
    seat: int,
    cards: kit.Array,
    path: kit.Array,
    replaced: int,
) -> bool:
    """Live through the game of a seat that ends with `cards`. Returns whether the take rows fit."""
    held, newcomers = kit.scratch(SLOTS, np.int8), kit.raw_scratch(_TURNS, np.int8)
    for index in range(view.hand):
        held[index] = cards[index]
    for turn in range(_TURNS - 1 if replaced else -1, -1, -1):  # back to the cards as dealt
        if kit.has_bit(replaced, turn):
            entry = turn // CLAIMS, seat, turn % CLAIMS
            index = ORDERS[path[turn // CLAIMS + 1], view.slots[entry]]
            newcomers[turn], held[index] = held[index], view.shown[entry]
    hand, picture, received = trial.hands[seat], trial.pictures[seat], trial.received[seat]
    for slot in range(view.hand):
        picture[slot] = received[slot] = held[ORDERS[path[0], slot]]
    drawn = int(view.hand)
    for flip in range(view.flip + 1):
        trial.flip, trial.shown_slots, trial.replaced = flip, 0, 0
        for slot in range(view.hand):
            hand[slot] = held[ORDERS[path[flip + 1], slot]]
        is_counted = rules.is_take_row(view, rules.row_of(view, flip))
        matches = rules.count_rank(hand, rules.flipped_rank(trial))
        if is_counted and matches != view.matches[flip, seat]:
            return False
        for claim in range(CLAIMS):
            entry, slot, trial.claim = (flip, seat, claim), view.slots[flip, seat, claim], claim
            trial.lacked[entry] = view.outcomes[entry] > 0 and not rules.can_back_claim(trial, hand)
            if view.shown[entry]:
                memory.correct_picture(trial, seat, slot)
                if kit.has_bit(replaced, flip * CLAIMS + claim):
                    newcomer = newcomers[flip * CLAIMS + claim]
                    held[ORDERS[path[flip + 1], slot]] = hand[slot] = picture[slot] = newcomer
                    received[drawn], drawn = newcomer, drawn + 1
                    trial.replaced += view.outcomes[entry] == PROVED
                else:
                    trial.shown_slots |= 1 << slot
    return True
