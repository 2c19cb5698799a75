"""A move on any level, described by the position after it, before any new card shows.

No feature names a slot or a rank. While there is a stock, the position is the one after the *best
run* that the cards in sight allow. A card's *depth* is the number that must go before it is free.
"""

import numpy as np

from pyragym.agents.core.features import Feature, MoveFeatures, capped_axis, count_axis, overlay
from pyragym.agents.updown.chains import best_run, foresight
from pyragym.agents.updown.counting import count_hidden, is_level_hopeless
from pyragym.agents.updown.features import run_end
from pyragym.agents.updown.features.supply import unseen_of
from pyragym.envs.compiled.bits import count_bits
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.envs.solitaire.state import count_unseen
from pyragym.envs.updown import rules
from pyragym.envs.updown.rules import HIGHER, LOWER
from pyragym.envs.updown.state import UpDownState

_LONGEST_STOCK = 32
_TURNED_RUN = (
    capped_axis("run that follows on them", 0, 4),
    capped_axis("cards that it turns", 0, 1),
)
FIELDS = (
    Feature("is_draw", "the move is a draw"),
    Feature("wrap", "king and ace are neighbours"),
    Feature("must_remove", "a card that fits must be played"),
    Feature("stock_cards", "cards in the stock"),
    Feature("layout_cards", "cards in the layout"),
    Feature("burden", "layout cards for each stock card, on a log scale"),
    Feature("stock_size", "the stock's size", (capped_axis("cards", 0, _LONGEST_STOCK),)),
    Feature("layout_size", "the layout's size", (count_axis("cards", 0, MOST_SLOTS),)),
    Feature("face_down", "cards still face down"),
    Feature("free", "free cards"),
    Feature("turning", "cards that the move turns up"),
    Feature("share_in_play", "the share of the unseen cards that are in the game"),
    Feature("plays", "cards in sight that can be played next", (capped_axis("cards", 0, 4),)),
    Feature("run_length", "cards in the best run that can follow"),
    Feature("run_turns", "cards that the best run turns up"),
    Feature("run_goes_on", "the best run is as long as can be traced"),
    Feature("run_wins", "the best run clears the layout"),
    Feature("is_hopeless", "counting or tracing shows that the game is lost"),
    Feature("fits_now", "cards turned by the move that are expected to fit at once", _TURNED_RUN),
    Feature("fits_after_run", "newly turned cards expected to fit after the best run", _TURNED_RUN),
    *run_end.FIELDS,
)
_as_record = overlay(FIELDS)


@kernel
def write_features(view: UpDownState, action: int, row: Array) -> None:
    after, out = copy_of(view), _as_record(row)
    rules.step(after, action)
    top, stock, most_cards = rules.top_rank(after), rules.stock_size(after), foresight(after)
    turning, hidden = count_bits(after.face_up_by_rank[0]), count_hidden(after)
    out.is_draw = rules.is_draw(after, action)
    out.wrap, out.must_remove, out.turning = after.wrap, after.must_remove, turning
    out.share_in_play = hidden / max(count_unseen(after), 1)
    out.plays[min(count_bits(rules.fitting(after, top, 0)), 4)] = 1

    length, turned, played, last_rank = best_run(after, 0, top, most_cards)
    out.run_length, out.run_turns = length / 3, turned / 2
    out.run_goes_on, out.run_wins = length == most_cards, 2 * (length == after.cards_left)
    is_stuck = hidden == 0 and length < min(most_cards, after.cards_left)
    out.is_hopeless = 2 * (is_stuck or is_level_hopeless(after))
    if turning:
        _describe_turned(after, 0, top, turning, most_cards, out.fits_now)
    if turning + turned and played:
        _describe_turned(after, played, last_rank, turning + turned, most_cards, out.fits_after_run)
    if stock == 0:  # the run must go on to the end, so its first few cards settle little
        played, last_rank = 0, top

    cards = count_bits(after.remaining & ~played)
    out.stock_cards, out.layout_cards = stock / 12, cards / 16
    out.burden = np.log((cards + 1) / (stock + 1))
    out.stock_size[min(stock, _LONGEST_STOCK)] = out.layout_size[cards] = 1
    out.face_down = count_bits(after.remaining & ~after.face_up) / 12
    out.free = count_bits(rules.free_among(after, after.face_up, played)) / 6
    run_end.describe(after, played, last_rank, out.share_in_play, out)


@kernel
def _describe_turned(
    after: UpDownState, played: int, top: int, cards: int, most_cards: int, fits: Array
) -> None:
    wrap, scale = int(after.wrap), 4 * cards / count_unseen(after)
    for rank in (LOWER[wrap, top], HIGHER[wrap, top]):
        if unseen_of(after, rank):
            length, turned, _, _ = best_run(after, played, rank, min(most_cards, 4))
            fits[min(length, 4), min(turned, 1)] += after.unseen[rank] * scale


TIER = MoveFeatures("summary", FIELDS, write_features)
