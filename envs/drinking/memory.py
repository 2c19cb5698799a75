"""Fallible memory: the real cards can change slots, while a player's picture of them stays."""

from pyragym.envs.drinking.state import SEATS, DrinkingState
from pyragym.kit import Array, below, has_bit, inline, kernel, random_bits, rank_of, uniform


@inline
def _swap(cards: Array, first: int, second: int) -> None:
    cards[first], cards[second] = cards[second], cards[first]


@inline
def move_to_slot(cards: Array, card: int, slot: int) -> None:
    for other in range(len(cards)):
        if cards[other] == card:
            _swap(cards, slot, other)


@kernel
def slip(state: DrinkingState) -> None:
    """Before a flip, each seat may have two of its cards change slots, unseen."""
    for seat in range(state.players):
        if state.recall[seat] < 1:
            key = random_bits(state.luck, state.flip * SEATS + seat)
            if uniform(random_bits(key, 0)) >= state.recall[seat]:
                first = below(random_bits(key, 1), state.hand)
                second = (first + 1 + below(random_bits(key, 2), state.hand - 1)) % state.hand
                _swap(state.hands[seat], first, second)


@kernel
def chance_in_place(state: DrinkingState, seat: int, slips: int) -> float:
    """That a card is in the slot where it was seen, after so many chances of a slip."""
    size = int(state.hand)
    # Each one brings the card this much nearer to being in any slot.
    fading = 1 - 2 * (1 - float(state.recall[seat])) / max(size - 1, 1)
    return float(1 - (size - 1) * (1 - fading**slips) / size)


@kernel
def correct_picture(state: DrinkingState, seat: int, slot: int) -> None:
    """Put the card just shown into its slot of the picture, by a swap."""
    picture, card = state.pictures[seat], state.hands[seat, slot]
    # The rank alone picks the swap, as suits never matter. A slot shown on this flip is right.
    for other in range(state.hand):
        is_wrong = rank_of(picture[slot]) != rank_of(card)
        has_the_rank = rank_of(picture[other]) == rank_of(card)
        if is_wrong and has_the_rank and not has_bit(state.shown_slots, other):
            _swap(picture, slot, other)
    move_to_slot(picture, card, slot)
