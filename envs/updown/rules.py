"""TriPeaks' rule, on any level. Action i plays the card in slot i, and a later one draws."""

import numpy as np

from pyragym import kit
from pyragym.envs.core.cards import ACE_OF_SPADES
from pyragym.envs.solitaire.state import see_nothing
from pyragym.envs.updown.state import NO_RANK, UpDownState, level_of

RULES_VERSION = 1

# Ranks one below and one above, indexed by [wrap, rank].
LOWER = np.array([[NO_RANK, end, *range(1, kit.KING)] for end in (NO_RANK, kit.KING)])
HIGHER = np.array([[NO_RANK, *range(2, kit.KING + 1), end] for end in (NO_RANK, 1)])


@kit.inline
def top_rank(state: UpDownState) -> int:
    return kit.rank_of(int(state.waste[state.waste_size - 1]))


@kit.inline
def stock_size(state: UpDownState) -> int:
    return int(level_of(state).dealt) - int(state.cursor)


@kit.inline
def is_draw(state: UpDownState, action: int) -> bool:
    return action >= level_of(state).slots


@kit.inline
def free_among(state: UpDownState, face_up: int, played: int) -> int:
    """Of some face-up slots, those left with nothing on them once the slots `played` have gone."""
    level, remaining = level_of(state), state.remaining & ~played
    free = face_up & ~played
    in_doubt = free & level.shown  # the others are face up only if they are free
    while in_doubt:
        slot = kit.lowest_bit(in_doubt)
        free ^= int(level.covers[slot] & remaining != 0) << slot
        in_doubt = kit.without_lowest(in_doubt)
    return free


@kit.inline
def is_dead(state: UpDownState, rank: int) -> bool:
    """Whether nothing may be played on a card of this rank."""
    return level_of(state).dead_king and rank == kit.KING


@kit.inline
def fitting(state: UpDownState, rank: int, played: int) -> int:
    """The slots whose cards could go on a card of this rank, once the slots `played` have gone."""
    if is_dead(state, rank):
        return 0
    wrap, by_rank = int(state.wrap), state.face_up_by_rank
    return free_among(state, by_rank[LOWER[wrap, rank]] | by_rank[HIGHER[wrap, rank]], played)


@kit.inline
def turned_by(state: UpDownState, slot: int, played: int) -> int:
    """The slots that turn face up as `slot` goes, which is the last of the slots `played`."""
    level, remaining, turned = level_of(state), state.remaining & ~played, 0
    beneath = level.lies_on[slot] & level.face_down
    while beneath:
        lower = kit.lowest_bit(beneath)
        turned |= int(level.covers[lower] & remaining == 0) << lower
        beneath = kit.without_lowest(beneath)
    return turned


@kit.inline
def removed_by(state: UpDownState, action: int) -> int:
    return 0 if is_draw(state, action) else 1 << action


@kit.kernel
def start(state: UpDownState, _key: kit.Key) -> None:
    level = level_of(state)
    if level.ace_starts:
        _move_ace(state, kit.widened(level.slots))
    see_nothing(state)
    state.cards_left = level.slots
    state.remaining = (1 << kit.widened(level.slots)) - 1
    state.face_up = state.waste_size = state.longest_run = 0
    state.cursor = level.slots
    for rank in range(NO_RANK + 1):
        state.face_up_by_rank[rank] = 0
    for place in range(kit.DECK_SIZE):
        state.waste[place] = kit.UNSEEN  # or a view would show the last game's cards
    _turn_up(state, state.remaining & ~level.face_down)
    _draw(state)
    # With no stock, a deal may allow no move. An episode needs one step, so the draw then resigns.
    state.legal = legal_actions(state) or 1 << kit.widened(level.draw)


@kit.inline
def _move_ace(state: UpDownState, target: int) -> None:
    """The other cards keep their order."""
    place = 0
    while state.cards[place] != ACE_OF_SPADES:
        place += 1
    while place != target:
        neighbour = place + 1 if place < target else place - 1
        state.cards[place], place = state.cards[neighbour], neighbour
    state.cards[target] = ACE_OF_SPADES


@kit.inline
def step(state: UpDownState, action: int) -> None:
    if not is_draw(state, action):
        _play(state, action)
    elif stock_size(state):
        _draw(state)
    state.legal = legal_actions(state)


@kit.inline
def legal_actions(state: UpDownState) -> int:
    plays = fitting(state, top_rank(state), 0)
    may_pass = (plays == 0) | (not state.must_remove)
    may_draw = (stock_size(state) > 0) & (state.cards_left > 0) & may_pass
    return plays | int(may_draw) << kit.widened(level_of(state).draw)


@kit.inline
def _draw(state: UpDownState) -> None:
    card = state.cards[state.cursor]
    state.cursor += 1
    state.unseen[kit.rank_of(card)] -= 1
    state.run = 0
    _discard(state, card)


@kit.inline
def _play(state: UpDownState, slot: int) -> None:
    card = state.cards[slot]
    state.remaining &= ~(1 << slot)
    state.face_up &= ~(1 << slot)
    state.face_up_by_rank[kit.rank_of(card)] &= ~(1 << slot)
    state.cards_left -= 1
    state.run += 1
    state.longest_run = max(state.longest_run, state.run)
    _discard(state, card)
    _turn_up(state, turned_by(state, slot, 1 << slot))


@kit.inline
def _discard(state: UpDownState, card: int) -> None:
    state.waste[state.waste_size] = card
    state.waste_size += 1


@kit.inline
def _turn_up(state: UpDownState, slots: int) -> None:
    state.face_up |= slots
    while slots:
        slot = kit.lowest_bit(slots)
        rank = kit.rank_of(state.cards[slot])
        state.face_up_by_rank[rank] |= 1 << slot
        state.unseen[rank] -= 1
        slots = kit.without_lowest(slots)


@kit.inline
def seen_places(state: UpDownState) -> int:
    return ((1 << int(state.cursor)) - 1) & ~(int(state.remaining) & ~int(state.face_up))


@kit.kernel
def hide(state: UpDownState, _seat: int) -> None:
    face_down = state.remaining & ~state.face_up
    for slot in range(level_of(state).slots):
        if kit.has_bit(face_down, slot):
            state.cards[slot] = kit.UNSEEN
    for place in range(state.cursor, kit.DECK_SIZE):
        state.cards[place] = kit.UNSEEN
