"""What a person can count about a Klondike move."""

from pyragym import kit
from pyragym.agents.klondike.shorthand import dealt_heads
from pyragym.envs.klondike import rules
from pyragym.envs.klondike.card_sets import CLUBS, KINGS, children, next_up
from pyragym.envs.klondike.rules import DRAW, SUITS, KlondikeState
from pyragym.kit import Feature, Flag, count_bits, has_bit

TERMS = (
    "Count in the position after the move, before any card turns up. A card is home when it is on "
    "its foundation. The stock includes the waste, and a card of it is in reach if draws can bring "
    "it to the top."
)
FIELDS = (
    Flag("is_draw", "the move is a draw or a redeal"),
    Flag("draws_in_vain", "the move is a draw, and a whole pass has brought no progress"),
    Flag("goes_home", "the move takes a card home"),
    Flag("is_low", "the move takes an ace or a two home"),
    Flag("is_needed", "the move takes a card home that another could still need to lie on"),
    Feature("lead", "rank by which a card that goes home is above the lowest foundation"),
    Flag("from_stock", "the move takes a card from the stock"),
    Flag("comes_back", "the move brings a card back from its foundation"),
    Flag("may_undo", "the move follows an idle one, and makes no progress either"),
    Flag("is_across", "the move goes between piles, and neither turns a card up nor empties one"),
    Flag("turns_up", "the move turns a card up"),
    Feature("face_down", "face-down card in the pile whose card turns up"),
    Flag("empties_for_king", "the move empties a pile, which a waiting king needs"),
    Flag("empties_in_vain", "the move empties a pile, which no king needs yet"),
    Feature("turns_next", "pile in which the next move could turn a card up"),
    Feature("home_next", "card that could go home next"),
    Feature("stock_next", "stock card in reach that could be played next"),
    Feature("stock_left", "card in the stock"),
)
as_record = kit.overlay(FIELDS)
SIZE = len(FIELDS)


@kit.kernel
def write_countables(view: KlondikeState, action: int, row: kit.Array) -> None:
    after, out = kit.copy_of(view), as_record(row)
    rules.move(after, action)
    in_stock = count_bits(after.remaining & ~rules.TABLEAU)
    if action == DRAW:
        out.is_draw, out.draws_in_vain = 1, view.idle > in_stock // view.draw + 1
    else:
        _count_move(view, after, action, out)
    in_reach, tops = rules.stock_in_reach(after, True), rules.tops(after)
    fits, goes_home = rules.taken_by_piles(after), next_up(after.home)
    out.turns_next = count_bits(dealt_heads(after)[0] & (fits | goes_home & tops))
    out.home_next = count_bits(goes_home & (tops | in_reach))
    out.stock_next, out.stock_left = count_bits(in_reach & (fits | goes_home)), in_stock


@kit.inline
def _count_move(view: KlondikeState, after: KlondikeState, action: int, out: kit.Record) -> None:
    card = rules.card_moved(view, action)
    pile, rank = rules.pile_of(view, card), kit.rank_of(card)
    out.comes_back = has_bit(view.home, card)
    out.from_stock = pile == kit.NOWHERE and not has_bit(view.home, card)
    out.may_undo = view.idle > 0 and after.idle > 0
    if action < SUITS:
        lowest = kit.KING
        for suit in range(SUITS):
            lowest = min(lowest, count_bits(view.home & CLUBS << suit))
        out.goes_home, out.is_low, out.lead = 1, rank <= 2, rank - lowest - 1
        out.is_needed = rank > 2 and children(1 << card) & ~view.home != 0
    if pile == kit.NOWHERE:
        return
    face_down = rules.count_face_down(view, pile)
    if rules.count_face_down(after, pile) < face_down:
        out.turns_up, out.face_down = 1, face_down
    elif after.runs[pile] or (action >= SUITS and rank == kit.KING):
        out.is_across = action >= SUITS
    else:
        waiting = dealt_heads(view)[0] | rules.stock_in_reach(view, True)
        out.empties_for_king = waiting & KINGS & ~rules.taken_by_piles(view) != 0
        out.empties_in_vain = 1 - out.empties_for_king


COUNTABLES = kit.Countables(kit.MoveFeatures("countables", FIELDS, write_countables), TERMS)
