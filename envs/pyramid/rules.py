"""Pyramid.

No card ever moves in `cards`. A bit mask says which remain, and a cursor splits places 28 to 51
into the waste (before it) and the stock (from it on), so a redeal only rewinds the cursor.

Actions name *sources*. Source c, from 0 to 6, is the lowest card left in column c: the cards that
are c-th from the left in their rows. Each of those lies on the one before, so no other card of the
column can be free. Source 7 is the stock card and source 8 the waste top.
"""

import numpy as np

from pyragym import kit
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.state import UNLIMITED as UNLIMITED
from pyragym.envs.solitaire.state import LayoutState, see_nothing

RULES_VERSION = 1
ROWS = 7
# It is never read bottom up, as lines of 7 cards down to 1 could also be its diagonals.
LAYOUT = Layout("".join(" " * (ROWS - size) + "o " * size + "\n" for size in range(1, ROWS + 1)))
ROW_SIZES, SLOTS, ALL_SLOTS = LAYOUT.row_sizes, LAYOUT.size, LAYOUT.all_slots
STOCK_SIZE = kit.DECK_SIZE - SLOTS
IDLE_PASS_LIMIT = 2

STOCK, WASTE, SOURCES = 7, 8, 9
PAIRS = [(low, high) for high in range(SOURCES) for low in range(high)]  # actions 0 to 35
FIRST_KING = len(PAIRS)  # plus the source
FIRST_STACKED = FIRST_KING + SOURCES  # plus the column: its lowest card with the one beneath
DRAW = FIRST_STACKED + ROWS - 1
REDEAL = DRAW + 1
ACTIONS = REDEAL + 1
REMOVALS = (1 << DRAW) - 1

_PLACES = [(row, column) for row in range(ROWS) for column in range(row + 1)]
COVERS = LAYOUT.covers
_COLUMNS = np.array(
    [sum(1 << slot for slot, (_, c) in enumerate(_PLACES) if c == one) for one in range(SOURCES)]
)
_PAIR_SOURCES = np.array(PAIRS)


class PyramidState(LayoutState):
    seen: kit.Int8  # the player has seen every card before this place
    redeals_left: kit.Int8
    idle_passes: kit.Int8  # passes in a row, this one included, that removed nothing
    relaxed: kit.Bool
    redeals: kit.Int8
    covering_pairs: kit.Bool
    draw: kit.Int8
    open_stock: kit.Bool


@kit.inline
def stock_places(state: PyramidState) -> int:
    return int(state.remaining >> state.cursor << state.cursor)


@kit.inline
def waste_places(state: PyramidState) -> int:
    return int(state.remaining & ((1 << int(state.cursor)) - 1) & ~ALL_SLOTS)


@kit.inline
def is_free(slot: int, remaining: int) -> bool:
    return bool(COVERS[slot] & remaining == 0)


@kit.inline
def source_place(state: PyramidState, source: int) -> int:
    """Where in `cards` the card of a source is, in reach or not. NOWHERE if it has none."""
    stock = stock_places(state)
    places = state.remaining & _COLUMNS[source]
    places |= (stock & -stock) * (source == STOCK) | waste_places(state) * (source == WASTE)
    return kit.highest_bit(places)


@kit.inline
def rank_in_reach(state: PyramidState, source: int) -> int:
    """The rank of a source's card, or 0 if it has none in reach."""
    place = source_place(state, source)
    # No branch depends on the cards, since the processor would guess it wrong half of the time.
    exists, place = place != kit.NOWHERE, max(place, 0)
    if source < STOCK:
        in_reach = is_free(place, state.remaining)
    else:
        in_reach = source == WASTE or state.open_stock
    return int(kit.rank_of(state.cards[place]) * (exists & in_reach))


@kit.inline
def pair_action(low: int, high: int) -> int:
    return high * (high - 1) // 2 + low


@kit.inline
def removed_by(state: PyramidState, action: int) -> int:
    """The places that a legal action empties."""
    if action < FIRST_KING:
        low, high = _PAIR_SOURCES[action, 0], _PAIR_SOURCES[action, 1]
        return 1 << source_place(state, low) | 1 << source_place(state, high)
    if action < FIRST_STACKED:
        return 1 << source_place(state, action - FIRST_KING)
    if action < DRAW:
        column = state.remaining & _COLUMNS[action - FIRST_STACKED]
        lowest = 1 << kit.highest_bit(column)
        return lowest | 1 << kit.highest_bit(column & ~lowest)
    return 0


@kit.inline
def places_to_clear(state: PyramidState) -> int:
    return ALL_SLOTS if state.relaxed else (1 << kit.DECK_SIZE) - 1


@kit.kernel
def start(state: PyramidState, _key: kit.Key) -> None:
    see_nothing(state)
    state.cards_left = kit.count_bits(places_to_clear(state))
    state.remaining = (1 << kit.DECK_SIZE) - 1
    state.cursor = SLOTS
    state.seen = 0
    state.redeals_left = state.redeals
    state.idle_passes = 1
    _look(state)
    state.legal = legal_actions(state)


@kit.inline
def step(state: PyramidState, action: int) -> None:
    removed = removed_by(state, action)
    if removed:
        state.remaining &= ~removed
        state.idle_passes = 0
    elif action == DRAW:
        _draw(state)
    else:
        _redeal(state)
    _look(state)
    state.cards_left -= kit.count_bits(removed & places_to_clear(state))
    state.legal = legal_actions(state)


@kit.inline
def _draw(state: PyramidState) -> None:
    state.cursor = kit.lowest_bit(stock_places(state)) + 1
    for _ in range(1, state.draw):
        if stock_places(state):
            state.cursor = kit.lowest_bit(stock_places(state)) + 1


@kit.inline
def _redeal(state: PyramidState) -> None:
    state.cursor = SLOTS
    state.idle_passes += 1
    if state.redeals_left != UNLIMITED:
        state.redeals_left -= 1


@kit.inline
def _look(state: PyramidState) -> None:
    """Note the cards that have come into sight."""
    in_sight = int(state.cursor)
    if state.open_stock and stock_places(state):
        in_sight = kit.lowest_bit(stock_places(state)) + 1
    while state.seen < in_sight:
        state.unseen[kit.rank_of(state.cards[state.seen])] -= 1
        state.seen += 1


@kit.inline
def has_redeal_left(state: PyramidState) -> bool:
    if state.redeals_left == UNLIMITED:
        return bool(state.idle_passes < IDLE_PASS_LIMIT)
    return bool(state.redeals_left > 0)


@kit.kernel
def legal_actions(state: PyramidState) -> int:
    if state.cards_left == 0:
        return 0
    removals = _removals(state)
    if removals and state.must_remove:
        return removals
    if stock_places(state):
        return removals | 1 << DRAW
    if waste_places(state) and has_redeal_left(state):
        return removals | 1 << REDEAL
    return removals


@kit.inline
def _removals(state: PyramidState) -> int:
    sources_by_rank = kit.scratch(16, np.int16)
    actions = 0
    for source in range(SOURCES):
        rank = rank_in_reach(state, source)
        partners = int(sources_by_rank[kit.KING - rank & 15]) * ((rank > 0) & (rank < kit.KING))
        # The actions that pair this source with the earlier ones are numbered in a row.
        actions |= partners << pair_action(0, source)
        sources_by_rank[rank] |= 1 << source
    actions |= int(sources_by_rank[kit.KING]) << FIRST_KING
    if state.covering_pairs:
        actions |= _covering_pairs(state)
    return actions


@kit.kernel
def _covering_pairs(state: PyramidState) -> int:
    """A free card lies on the card before it in its column, and on one in the column before."""
    actions = 0
    for column in range(ROWS):
        if rank_in_reach(state, column):
            slot = source_place(state, column)
            above = kit.highest_bit(state.remaining & _COLUMNS[column] & ~(1 << slot))
            if _pairs_beneath(state, slot, above):
                actions |= 1 << (FIRST_STACKED + column)
            if column > 0 and _pairs_beneath(state, slot, source_place(state, column - 1)):
                actions |= 1 << pair_action(column - 1, column)
    return actions


@kit.inline
def _pairs_beneath(state: PyramidState, slot: int, beneath: int) -> bool:
    if beneath == kit.NOWHERE or COVERS[beneath] & state.remaining != 1 << slot:
        return False
    return bool(kit.rank_of(state.cards[slot]) + kit.rank_of(state.cards[beneath]) == kit.KING)


@kit.inline
def seen_places(state: PyramidState) -> int:
    return (1 << int(state.seen)) - 1


@kit.kernel
def hide(state: PyramidState, _seat: int) -> None:
    for place in range(state.seen, kit.DECK_SIZE):
        state.cards[place] = kit.UNSEEN
