"""How soon each card could move, if no move ever spoiled another.

It goes in rounds, and each round makes every move that the earlier rounds allow. This is a
planner's *delete relaxation*: too hopeful, but a card that never moves here is truly stuck. In a
view the cards that turn up are unseen, so they are of no help.
"""

from pyragym import kit
from pyragym.agents.klondike.shorthand import dealt_heads
from pyragym.envs.klondike import rules
from pyragym.envs.klondike.card_sets import DECK, KINGS, children, next_up, parents, twins
from pyragym.envs.klondike.rules import EVERY_THIRD, PILE_PLACES, PILES, KlondikeState

LATE = 4  # this round, or any later one
NEVER = LATE + 1
# A table of rounds has a part for each of these, with an item for each card's code.
HAS_A_PLACE, IN_REACH, MOVES = 0, 64, 128
TABLE_SIZE = 192
LINE_SIZE = 32  # for the cards of the waste and then of the stock


@kit.inline
def list_line(state: KlondikeState, line: kit.Array) -> int:
    """Returns how many there are."""
    places, size = state.remaining & ~rules.TABLEAU, 0
    while places:
        line[size], size = state.cards[kit.lowest_bit(places)], size + 1
        places = kit.without_lowest(places)
    return size


@kit.inline
def mark(table: kit.Array, part: int, cards: int, value: int) -> None:
    while cards:
        table[part + kit.lowest_bit(cards)], cards = value, kit.without_lowest(cards)


@kit.inline
def _shifted_into_reach(gone: int) -> int:
    """The indices of the line that draws of three can bring, once some of `gone` have left it."""
    first, second = gone & -gone, kit.without_lowest(gone) & -kit.without_lowest(gone)
    return gone >> 1 | EVERY_THIRD >> 2 & -first | EVERY_THIRD >> 1 & -second


@kit.kernel
def find_rounds(state: KlondikeState, line: kit.Array, size: int, rounds: kit.Array) -> int:
    """Fill in the table, if it has room, and return the cards that could come home."""
    for index in range(len(rounds)):
        rounds[index] = NEVER
    indices = rules.brought_by_draws(size, kit.count_bits(rules.waste_places(state)), state.draw)
    (covering, bare), face_up = dealt_heads(state), rules.face_up(state)
    home, tops, fits = int(state.home), rules.tops(state), rules.taken_by_piles(state)
    heads, remaining = covering | bare, int(state.remaining)
    placed = reached = piled = number = 0
    while True:
        has_a_place, in_reach, gone = fits | next_up(home), 0, 0
        for index in range(size):
            in_reach |= (indices >> index & 1) << line[index]
            gone |= (has_a_place >> line[index] & 1) << index
        in_reach &= DECK
        to_piles = fits & (in_reach | heads | home) & ~piled
        to_home = next_up(home) & (in_reach | tops | face_up & twins(tops))
        if len(rounds):
            mark(rounds, HAS_A_PLACE, has_a_place & ~placed, min(number, LATE))
            mark(rounds, IN_REACH, in_reach & ~reached, min(number, LATE))
            mark(rounds, MOVES, (to_piles | to_home) & ~(piled | home), min(number, LATE))
        if not to_piles | to_home:
            return home
        placed, reached, number = has_a_place, in_reach, number + 1
        home, piled = home | to_home, piled | to_piles
        tops |= to_piles & ~heads | face_up & parents(home & face_up & ~heads)
        for pile in range(PILES):
            dealt = remaining & PILE_PLACES[pile]
            if dealt and kit.has_bit(piled | home, state.cards[kit.highest_bit(dealt)]):
                remaining, dealt = remaining ^ 1 << kit.highest_bit(dealt), dealt >> 1 & dealt
                turned = 1 << int(state.cards[kit.highest_bit(dealt)]) & DECK if dealt else 0
                heads, tops, fits = heads | turned, tops | turned, fits | KINGS * (dealt == 0)
        fits |= KINGS * (home & face_up & KINGS & ~covering != 0)
        fits |= children(tops)
        indices |= _shifted_into_reach(gone & indices)
