"""Klondike.

No card ever moves in `cards`. A bit mask says which places still hold the card that was dealt
there, and a cursor splits places 28 to 51 into the waste (before it) and the stock (from it on).
The face-up cards of a pile, its *run*, descend in rank, so a set of cards is enough to hold them.
A run's highest card is its *head*, and its lowest its *top*. A card on a foundation is *home*.

Actions 0 to 3 take the next card of that suit home. An action from 4 to 55 moves the card with
that code to a pile.
"""

from typing import Annotated

import numpy as np

from pyragym import kit
from pyragym.envs.klondike.card_sets import (
    CLUBS,
    DECK,
    KINGS,
    children,
    last_up,
    next_up,
    suits,
)
from pyragym.envs.solitaire.state import UNLIMITED as UNLIMITED

PILES, SUITS = 7, 4
DRAW = SUITS + kit.DECK_SIZE
ACTIONS = DRAW + 1
STOCK_SIZE = 24
FIRST_STOCK = kit.DECK_SIZE - STOCK_SIZE
# So many moves in a row without progress end a game. Where draws count too, it takes more.
IDLE_LIMIT, IDLE_LIMIT_WITH_DRAWS = 20, 60

PILE_PLACES = np.array([((2 << pile) - 1) << pile * (pile + 1) // 2 for pile in range(PILES)])
TABLEAU = (1 << FIRST_STOCK) - 1
_ALL_PLACES = (1 << kit.DECK_SIZE) - 1
_DEALT_FACE_DOWN = int((PILE_PLACES & PILE_PLACES >> 1).sum())
EVERY_THIRD = sum(1 << index for index in range(2, STOCK_SIZE, 3))


class KlondikeState(kit.SolitaireState):
    cursor: kit.Int8
    seen: kit.Int8  # the player has seen the stock's cards before this place
    idle: kit.Int8  # moves since a card left the place where it was dealt, or was first drawn
    redeals_left: kit.Int8
    draw: kit.Int8
    redeals: kit.Int8
    spread_stock: kit.Bool
    remaining: kit.Int64
    home: kit.Int64
    runs: Annotated[kit.Array, np.int64, (PILES,)]


@kit.inline
def face_down_places(state: KlondikeState) -> int:
    return int(state.remaining & state.remaining >> 1 & _DEALT_FACE_DOWN)


@kit.inline
def count_face_down(state: KlondikeState, pile: int) -> int:
    return kit.count_bits(face_down_places(state) & PILE_PLACES[pile])


@kit.inline
def stock_places(state: KlondikeState) -> int:
    return int(state.remaining >> state.cursor << state.cursor)


@kit.inline
def waste_places(state: KlondikeState) -> int:
    return int(state.remaining & ((1 << int(state.cursor)) - 1) & ~TABLEAU)


@kit.inline
def seen_places(state: KlondikeState) -> int:
    return ((1 << int(state.seen)) - 1) & ~face_down_places(state)


@kit.inline
def face_up(state: KlondikeState) -> int:
    cards = 0
    for pile in range(PILES):
        cards |= state.runs[pile]
    return cards & DECK


@kit.inline
def tops(state: KlondikeState) -> int:
    cards = 0
    for pile in range(PILES):
        cards |= state.runs[pile] & -state.runs[pile]
    return cards & DECK


@kit.inline
def taken_by_pile(state: KlondikeState, pile: int) -> int:
    run = int(state.runs[pile])
    return children(run & -run) if run else KINGS


@kit.inline
def taken_by_piles(state: KlondikeState) -> int:
    has_empty_pile = False
    for pile in range(PILES):
        has_empty_pile |= state.runs[pile] == 0
    return children(tops(state)) | KINGS * has_empty_pile


@kit.inline
def brought_by_draws(size: int, waste_size: int, draw: int) -> int:
    """Of a line of the waste and then the stock, the indices that draws can bring to the top."""
    line = (1 << size) - 1
    in_this_pass = EVERY_THIRD << waste_size | (1 << waste_size) >> 1
    return line if draw == 1 else (in_this_pass | EVERY_THIRD | (1 << size) >> 1) & line


@kit.inline
def stock_in_reach(state: KlondikeState, is_spread: bool) -> int:
    """The cards of the stock and the waste that can be played in one move."""
    places, waste = state.remaining & ~TABLEAU, waste_places(state)
    if not is_spread:
        return 1 << int(state.cards[kit.highest_bit(waste)]) & DECK if waste else 0
    cards, indices = 0, brought_by_draws(kit.count_bits(places), kit.count_bits(waste), state.draw)
    while places:
        cards |= (indices & 1) << int(state.cards[kit.lowest_bit(places)])
        places, indices = kit.without_lowest(places), indices >> 1
    return cards & DECK


@kit.inline
def can_draw(state: KlondikeState) -> bool:
    can_redeal = waste_places(state) != 0 and state.redeals_left > 0
    return not state.spread_stock and (stock_places(state) != 0 or can_redeal)


@kit.inline
def idle_limit(state: KlondikeState) -> int:
    return IDLE_LIMIT if state.spread_stock else IDLE_LIMIT_WITH_DRAWS


@kit.kernel
def legal_actions(state: KlondikeState) -> int:
    if state.cards_left == 0 or state.idle >= idle_limit(state):
        return 0
    in_reach = stock_in_reach(state, state.spread_stock)
    to_foundations = suits((tops(state) | in_reach) & next_up(state.home))
    to_piles = (face_up(state) | in_reach | last_up(state.home)) & taken_by_piles(state)
    return to_foundations | to_piles | int(can_draw(state)) << DRAW


@kit.inline
def card_moved(state: KlondikeState, action: int) -> int:
    """By an action that is no draw."""
    return kit.lowest_bit(next_up(state.home) & CLUBS << action) if action < SUITS else action


@kit.inline
def pile_of(state: KlondikeState, card: int) -> int:
    """NOWHERE unless it lies face up in one."""
    found = kit.NOWHERE
    for pile in range(PILES):
        found += (pile + 1) * kit.has_bit(state.runs[pile], card)
    return found


@kit.inline
def pile_for(state: KlondikeState, card: int) -> int:
    """The leftmost pile that takes it. A king at the foot of a pile goes to the next empty one."""
    takers, own = 0, pile_of(state, card)
    for pile in range(PILES):
        takers |= kit.has_bit(taken_by_pile(state, pile), card) << pile
    if kit.has_bit(KINGS, card) and own != kit.NOWHERE and count_face_down(state, own) == 0:
        takers = takers >> own << own or takers
    return kit.lowest_bit(takers)


@kit.inline
def place_of(state: KlondikeState, card: int, first: int) -> int:
    """Where a card that has been seen was dealt, if that is at `first` or later."""
    while state.cards[first] != card:
        first += 1
    return first


@kit.kernel
def start(state: KlondikeState, _key: kit.Key) -> None:
    state.remaining, state.home, state.cards_left = _ALL_PLACES, 0, kit.DECK_SIZE
    state.cursor, state.seen = FIRST_STOCK, kit.DECK_SIZE if state.spread_stock else FIRST_STOCK
    state.idle, state.redeals_left = 0, state.redeals
    for pile in range(PILES):
        _turn_up(state, pile)
    # A spread stock may allow no move at all. An episode needs one step, so the draw then resigns.
    state.legal = legal_actions(state) or 1 << DRAW


@kit.inline
def step(state: KlondikeState, action: int) -> None:
    move(state, action)
    state.legal = legal_actions(state)


@kit.kernel
def move(state: KlondikeState, action: int) -> None:
    """Take the action's card from wherever it is, and leave `legal` as it was."""
    remaining, seen = state.remaining, state.seen
    if action == DRAW:
        _draw(state)
    elif action < SUITS:
        moved = _lift(state, card_moved(state, action))
        state.home |= moved
    else:
        pile = pile_for(state, action)
        moved = _lift(state, action)
        state.runs[pile] |= moved
    state.cards_left = kit.DECK_SIZE - kit.count_bits(state.home)
    # A card that goes home is never idle. It can come back only by a move that is.
    is_progress = state.remaining != remaining or state.seen != seen
    state.idle = 0 if is_progress else state.idle + (action >= SUITS)


@kit.inline
def _lift(state: KlondikeState, card: int) -> int:
    """Returns the card, with all that lie on it."""
    pile, moved = pile_of(state, card), 1 << card
    if pile != kit.NOWHERE:
        moved = state.runs[pile] & (2 * moved - 1)
        state.runs[pile] ^= moved
        dealt = state.remaining & PILE_PLACES[pile]
        if dealt and not state.runs[pile]:
            state.remaining ^= 1 << kit.highest_bit(dealt)
            _turn_up(state, pile)
    elif state.home & moved:
        state.home ^= moved
    else:
        place = place_of(state, card, FIRST_STOCK)
        state.remaining ^= 1 << place
        state.cursor = place + 1
    return moved


@kit.inline
def _turn_up(state: KlondikeState, pile: int) -> None:
    """In a view the card is unseen, and makes a run of one card that fits nothing."""
    dealt = state.remaining & PILE_PLACES[pile]
    state.runs[pile] = 1 << int(state.cards[kit.highest_bit(dealt)]) if dealt else 0


@kit.inline
def _draw(state: KlondikeState) -> None:
    if not stock_places(state):
        state.cursor = FIRST_STOCK
        state.redeals_left -= state.redeals_left != UNLIMITED
        return
    for _ in range(state.draw):
        if stock_places(state):
            state.cursor = kit.lowest_bit(stock_places(state)) + 1
    state.seen = max(state.seen, state.cursor)


@kit.kernel
def hide(state: KlondikeState, _seat: int) -> None:
    hidden = _ALL_PLACES & ~seen_places(state)
    while hidden:
        state.cards[kit.lowest_bit(hidden)] = kit.UNSEEN
        hidden = kit.without_lowest(hidden)
