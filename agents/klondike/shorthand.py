"""Klondike without its pointless moves, for the solver, the networks and the search.

An *aim* has the number of the action that completes it. Draws may come before that action, or a
move across to a twin, which frees a card for its foundation.
"""

from pyragym import kit
from pyragym.envs.klondike import FAMILY, rules
from pyragym.envs.klondike.card_sets import (
    CLUBS,
    DECK,
    KINGS,
    children,
    last_up,
    next_up,
    parents,
    suits,
    twins,
)
from pyragym.envs.klondike.rules import DRAW, PILE_PLACES, PILES, SUITS, KlondikeState


@kit.inline
def draws_are_free(state: KlondikeState) -> bool:
    return bool(state.redeals_left == rules.UNLIMITED)


@kit.inline
def dealt_heads(state: KlondikeState) -> tuple[int, int]:
    """The heads that cover face-down cards, and the *bare* ones whose move would empty a pile."""
    covering = bare = 0
    for pile in range(PILES):
        dealt = kit.count_bits(state.remaining & PILE_PLACES[pile])
        head = 1 << kit.highest_bit(state.runs[pile] | 1)
        covering, bare = covering | head * (dealt > 1), bare | head * (dealt == 1)
    return covering & DECK, bare & DECK & ~KINGS


@kit.inline
def safe_at_home(home: int) -> int:
    """The cards that no pile needs: their children can go home, and so can the children's."""
    can_go = home | next_up(home)
    in_play = DECK & ~can_go
    return DECK & ~parents(in_play) & ~(twins(in_play) << 8)


@kit.inline
def stock_cards(state: KlondikeState) -> int:
    cards, places = 0, state.remaining & ~rules.TABLEAU
    while places:
        cards |= 1 << int(state.cards[kit.lowest_bit(places)])
        places = kit.without_lowest(places)
    return cards & DECK


@kit.kernel
def aims(state: KlondikeState) -> int:
    """If any move wins, one of these does."""
    if state.cards_left == 0 or state.idle >= rules.idle_limit(state):
        return 0
    is_free = draws_are_free(state)
    if is_free and state.seen < kit.DECK_SIZE:
        return 1 << DRAW  # it costs nothing to look through the stock first
    face_up, tops = rules.face_up(state), rules.tops(state)
    in_reach = rules.stock_in_reach(state, is_free)
    # Drawn one by one without end, the stock's cards can be had at any time and in any order.
    reserve = in_reach if is_free and state.draw == 1 else 0
    can_be_freed = face_up & twins(tops) if state.idle + 1 < rules.idle_limit(state) else 0
    can_go_home = next_up(state.home) & (tops | can_be_freed | in_reach)
    safe = can_go_home & safe_at_home(state.home) & (face_up | reserve)
    if safe:
        return 1 << kit.suit_of(kit.lowest_bit(safe))
    fits, (covering, bare) = rules.taken_by_piles(state), dealt_heads(state)
    waiting = covering | in_reach & ~reserve
    may_return = state.home & ~safe_at_home(state.home)
    # A card in reserve or at home may as well stay there, until another needs to lie on it.
    needed = parents(waiting | bare) | twins(next_up(state.home) & face_up & ~tops)
    bridges = _bridges(needed, reserve, may_return)
    if (waiting | bridges) & KINGS & ~fits:  # or else an empty pile is of no use yet
        waiting |= bare
    to_piles = fits & (waiting | bridges & (reserve | last_up(state.home)))
    draw = 0 if is_free else int(rules.can_draw(state)) << DRAW
    return suits(can_go_home) | to_piles | draw


@kit.inline
def _bridges(needed: int, reserve: int, may_return: int) -> int:
    """Those in reserve or at home that are needed, or that must move before a needed one can."""
    bridges, more = 0, needed & (reserve | may_return)
    while more:
        bridges |= more
        next_in_suit = (more & may_return) << 4 & may_return
        more = (parents(more) & (reserve | may_return) | next_in_suit) & ~bridges
    return bridges


@kit.inline
def _in_the_way(state: KlondikeState, aim: int) -> int:
    """The child that lies on a card which is to go home, as a set."""
    if aim >= SUITS:
        return 0
    card = rules.card_moved(state, aim)
    pile = rules.pile_of(state, card)
    return 0 if pile == kit.NOWHERE else int(state.runs[pile] & children(1 << card))


@kit.kernel
def first_move(state: KlondikeState, aim: int) -> int:
    if kit.has_bit(state.legal, aim):
        return aim
    child = _in_the_way(state, aim)
    return kit.lowest_bit(child) if child else DRAW


@kit.inline
def carry_out(state: KlondikeState, aim: int) -> None:
    child = _in_the_way(state, aim)
    if child:
        rules.move(state, kit.lowest_bit(child))
    rules.move(state, aim)
    while aim == DRAW and draws_are_free(state) and state.seen < kit.DECK_SIZE:
        rules.move(state, DRAW)


@kit.inline
def position_key(state: KlondikeState) -> int:
    """It leaves out which twin a card lies on, and which pile a king has, as neither matters."""
    key = (state.remaining >> rules.FIRST_STOCK) * (rules.UNLIMITED + 1) + state.redeals_left
    for pile in range(PILES):
        key = key * (pile + 2) + kit.count_bits(state.remaining & PILE_PLACES[pile])
    for suit in range(SUITS):
        key = key * (kit.KING + 1) + kit.count_bits(state.home & CLUBS << suit)
    waste_size = kit.count_bits(rules.waste_places(state))
    if draws_are_free(state) and (waste_size % state.draw == 0 or not rules.stock_places(state)):
        waste_size = 0  # draws bring the same cards as after a redeal
    return int(key * (rules.STOCK_SIZE + 1) + waste_size)


SHORTHAND = kit.Shorthand(FAMILY, aims, carry_out, first_move, position_key)
