"""Games that are unlike ours, written with the kit alone."""

from typing import Annotated

import numpy as np

from pyragym import kit

# Stacks has what Klondike has. Suits matter, a move may put a card on another or take one back from
# the foundation, and play can go round in circles. Six cards go up in alternate colours.
PILES, IN_PLAY = 3, 6
TO_FOUNDATION, TO_PILE, TAKE_BACK = 0, PILES, PILES + PILES * PILES
EMPTY_PILE = kit.DECK_SIZE


class StacksState(kit.SolitaireState):
    piles: Annotated[kit.Array, np.int8, (PILES, IN_PLAY)]  # places in the deck, bottom first
    sizes: Annotated[kit.Array, np.int8, (PILES,)]
    foundation: Annotated[kit.Array, np.int8, (IN_PLAY,)]
    seen: int


@kit.kernel
def top(state, pile):
    return state.piles[pile, state.sizes[pile] - 1] if state.sizes[pile] else kit.NOWHERE


@kit.kernel
def is_red(card):
    return kit.suit_of(card) == 1 or kit.suit_of(card) == 2


@kit.kernel
def look(state):
    state.legal, built = 0, IN_PLAY - state.cards_left
    for pile in range(PILES):
        if state.sizes[pile]:
            state.seen |= 1 << top(state, pile)
    for pile in range(PILES):
        if state.sizes[pile]:
            red = is_red(state.cards[top(state, pile)])
            fits = built == 0 or red != is_red(state.cards[state.foundation[built - 1]])
            state.legal |= fits << (TO_FOUNDATION + pile)
            for other in range(PILES):
                is_free = state.sizes[other] == 0 or red == is_red(state.cards[top(state, other)])
                state.legal |= (other != pile and is_free) << (TO_PILE + PILES * pile + other)
    state.legal |= (built > 0) << TAKE_BACK


@kit.kernel
def deal_stacks(state, _key):
    state.cards_left, state.seen = IN_PLAY, 0
    for place in range(IN_PLAY):
        state.foundation[place] = 0
        for pile in range(PILES):
            state.piles[pile, place] = 2 * pile + place if place < 2 else 0
            state.sizes[pile] = 2
    look(state)


@kit.kernel
def taken_by(state, action):
    if action == TAKE_BACK:
        return 1 << state.foundation[IN_PLAY - state.cards_left - 1]
    return 1 << top(state, action if action < TO_PILE else (action - TO_PILE) // PILES)


@kit.kernel
def put_on(state, action):
    if action < TO_PILE:
        return EMPTY_PILE + PILES
    pile = 0 if action == TAKE_BACK else (action - TO_PILE) % PILES
    return top(state, pile) if state.sizes[pile] else EMPTY_PILE + pile


@kit.kernel
def move_card(state, action):
    place = kit.lowest_bit(taken_by(state, action))
    if action == TAKE_BACK:
        state.cards_left += 1
        state.foundation[IN_PLAY - state.cards_left] = 0
    else:
        pile = action if action < TO_PILE else (action - TO_PILE) // PILES
        state.sizes[pile] -= 1
        state.piles[pile, state.sizes[pile]] = 0
    if action < TO_PILE:
        state.foundation[IN_PLAY - state.cards_left] = place
        state.cards_left -= 1
    else:
        pile = 0 if action == TAKE_BACK else (action - TO_PILE) % PILES
        state.piles[pile, state.sizes[pile]] = place
        state.sizes[pile] += 1
    look(state)


@kit.kernel
def hide_unturned(state, _seat):
    for place in range(kit.DECK_SIZE):
        if not kit.has_bit(state.seen, place):
            state.cards[place] = kit.UNSEEN


@kit.kernel
def observe_stacks(state, _seat, out):
    for place in range(IN_PLAY):
        out[place] = state.cards[place] * kit.has_bit(state.seen, place) / 55
    for pile in range(PILES):
        out[IN_PLAY + pile] = state.sizes[pile] / IN_PLAY


def lay_out(view, _whole, _seat, _names):
    scene, built = kit.Scene(40, 20, note_lines=1), IN_PLAY - view.cards_left
    rows = [view.piles[pile, : view.sizes[pile]] for pile in range(PILES)]
    for column, places in enumerate([*rows, view.foundation[:built]]):
        x = column * (kit.CARD_WIDTH + 2)
        scene.sprites.append(kit.Sprite(x, 0, kit.EMPTY, place=EMPTY_PILE + column))
        for depth, place in enumerate(places.tolist(), 1):
            scene.sprites.append(kit.Sprite(x, 2 * depth, view.cards[place], place=place))
    scene.notes.append(f"{view.cards_left} to go")
    return scene


STACKS = kit.Solitaire(
    name="stacks",
    state=StacksState,
    action_count=TAKE_BACK + 1,
    start=deal_stacks,
    step=move_card,
    hide=hide_unturned,
    encodings=[kit.Encoding((kit.Field("all", IN_PLAY + PILES),), observe_stacks)],
    most_moves=12,
    taken_by=taken_by,
    put_on=put_on,
    lay_out=lay_out,
)

# In Dare each of three players has one card, and in turn stays in or folds. The highest card that
# stayed in wins 1, and any other that stayed loses 1.
FOLD, STAY = range(2)


class DareState(kit.TableState):
    stayed: int


@kit.kernel
def deal_dare(state, _key):
    state.stayed, state.legal = 0, 1 << FOLD | 1 << STAY


@kit.kernel
def dare(state, action):
    state.stayed |= action << state.seat
    if state.seat + 1 < state.players:
        state.seat += 1
        return
    state.legal, highest = 0, 0
    for seat in range(state.players):
        highest = max(highest, state.cards[seat] * kit.has_bit(state.stayed, seat))
    for seat in range(state.players):
        if kit.has_bit(state.stayed, seat):
            state.rewards[seat] = 1 if state.cards[seat] == highest else -1


@kit.kernel
def hide_other_hands(state, seat):
    for place in range(kit.DECK_SIZE):
        if place != seat:
            state.cards[place] = kit.UNSEEN


@kit.kernel
def observe_dare(state, seat, out):
    out[0] = state.cards[seat] / 55
    for other in range(state.players):
        out[1 + other] = kit.has_bit(state.stayed, other)
    out[4 + seat] = 1


DARE = kit.TableGame(
    name="dare",
    state=DareState,
    action_count=2,
    start=deal_dare,
    step=dare,
    hide=hide_other_hands,
    encodings=[kit.Encoding((kit.Field("all", 7),), observe_dare)],
    players=3,
    action_name=lambda _view, action: ("fold", "stay")[action],
)
