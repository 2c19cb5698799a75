"""TriPeaks. Action i plays the card in slot i, and action 28 draws."""

from typing import Annotated

import numpy as np

from pyragym.envs.compiled.bits import has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, inline, kernel
from pyragym.envs.core.cards import DECK_SIZE, KING, UNSEEN, rank_of
from pyragym.envs.core.state import Bool, Int8, Int32
from pyragym.envs.solitaire import scoring
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.scoring import SolitaireState, solitaire_state

RULES_VERSION = 1
LAYOUT = Layout("   ?     ?     ?\n  ? ?   ? ?   ? ?\n" + " ?" * 9 + "\n" + "o " * 10, True)
SLOTS, ALL_SLOTS = LAYOUT.size, LAYOUT.all_slots
DRAW = SLOTS
ACTIONS = SLOTS + 1
FIRST_BOTTOM_SLOT = 18
STOCK_SIZE = 23
ROW_SIZES = (3, 6, 9, 10)

COVERS, LIES_ON = LAYOUT.covers, LAYOUT.lies_on

# Ranks one below and one above, indexed by [wrap, rank]. No card ever has NO_RANK.
NO_RANK = 14
LOWER = np.array([[NO_RANK, end, *range(1, KING)] for end in (NO_RANK, KING)])
HIGHER = np.array([[NO_RANK, *range(2, KING + 1), end] for end in (NO_RANK, 1)])


class TriPeaksState(SolitaireState):
    remaining: Int32  # the slots that still hold a card
    face_up: Int32
    face_up_by_rank: Annotated[Array, np.int32, (NO_RANK + 1,)]
    waste: Annotated[Array, np.int8, (DECK_SIZE,)]  # oldest first
    waste_size: Int8
    cursor: Int8  # the place in `cards` of the next stock card
    run: Int8  # cards played since the last draw
    longest_run: Int8
    wrap: Bool


STATE = solitaire_state(TriPeaksState)


@inline
def top_rank(state: TriPeaksState) -> int:
    return rank_of(int(state.waste[state.waste_size - 1]))


@inline
def stock_size(state: TriPeaksState) -> int:
    return DECK_SIZE - int(state.cursor)


@inline
def fitting(state: TriPeaksState, rank: int) -> int:
    """The face-up slots whose cards can go on a card of this rank."""
    wrap = int(state.wrap)
    return int(state.face_up_by_rank[LOWER[wrap, rank]] | state.face_up_by_rank[HIGHER[wrap, rank]])


@inline
def freed_by(slot: int, remaining: int) -> int:
    """The slots that turn face up once `slot` has gone from `remaining`."""
    freed = 0
    beneath = int(LIES_ON[slot])
    while beneath:
        lower = lowest_bit(beneath)
        freed |= int(COVERS[lower] & remaining & ~(1 << slot) == 0) << lower
        beneath = without_lowest(beneath)
    return freed


@inline
def removed_by(_state: TriPeaksState, action: int) -> int:
    return 0 if action == DRAW else 1 << action


@kernel
def start(state: TriPeaksState, _key: Key) -> None:
    scoring.begin(state, SLOTS)
    state.remaining = ALL_SLOTS
    state.face_up = state.waste_size = state.longest_run = 0
    state.cursor = SLOTS
    for rank in range(NO_RANK + 1):
        state.face_up_by_rank[rank] = 0
    for place in range(DECK_SIZE):
        state.waste[place] = UNSEEN  # or a view would show the last game's cards
    _turn_up(state, ALL_SLOTS >> FIRST_BOTTOM_SLOT << FIRST_BOTTOM_SLOT)
    _draw(state)
    state.legal = legal_actions(state)


@inline
def step(state: TriPeaksState, action: int) -> None:
    if action == DRAW:
        _draw(state)
    else:
        _play(state, action)
    scoring.score_move(state, int(action != DRAW), SLOTS)
    state.legal = legal_actions(state)


@inline
def legal_actions(state: TriPeaksState) -> int:
    plays = fitting(state, top_rank(state))
    may_pass = (plays == 0) | (not state.must_remove)
    may_draw = (state.cursor < DECK_SIZE) & (state.cards_left > 0) & may_pass
    return plays | int(may_draw) << DRAW


@inline
def _draw(state: TriPeaksState) -> None:
    card = state.cards[state.cursor]
    state.cursor += 1
    state.unseen[rank_of(card)] -= 1
    state.run = 0
    _discard(state, card)


@inline
def _play(state: TriPeaksState, slot: int) -> None:
    card = state.cards[slot]
    state.remaining &= ~(1 << slot)
    state.face_up &= ~(1 << slot)
    state.face_up_by_rank[rank_of(card)] &= ~(1 << slot)
    state.run += 1
    state.longest_run = max(state.longest_run, state.run)
    _discard(state, card)
    _turn_up(state, freed_by(slot, int(state.remaining)))


@inline
def _discard(state: TriPeaksState, card: int) -> None:
    state.waste[state.waste_size] = card
    state.waste_size += 1


@inline
def _turn_up(state: TriPeaksState, slots: int) -> None:
    state.face_up |= slots
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(state.cards[slot])
        state.face_up_by_rank[rank] |= 1 << slot
        state.unseen[rank] -= 1
        slots = without_lowest(slots)


@inline
def seen_places(state: TriPeaksState) -> int:
    return ((1 << int(state.cursor)) - 1) & ~(int(state.remaining) & ~int(state.face_up))


@kernel
def hide(state: TriPeaksState, _seat: int) -> None:
    face_down = state.remaining & ~state.face_up
    for slot in range(FIRST_BOTTOM_SLOT):
        if has_bit(face_down, slot):
            state.cards[slot] = UNSEEN
    for place in range(state.cursor, DECK_SIZE):
        state.cards[place] = UNSEEN
