"""The exact chance of winning under the best fair play, where no card of the layout is face down.

Only the stock's order is then unknown. So a position is a layout, a multiset of ranks and the waste
top, and backward induction can value them all. A deal of Golf has billions of layouts and stocks,
but only a few in a hundred can be both reached and won, and only those are valued.
"""

import numpy as np

from pyragym.agents.core.limits import Limits
from pyragym.agents.core.planning import Optimum
from pyragym.agents.updown.optimum.layouts import (
    Layouts,
    count_pile_layouts,
    list_layouts,
    useful_ranks,
)
from pyragym.agents.updown.optimum.reach import find_reach
from pyragym.agents.updown.optimum.stocks import WORD, Kinds, number_stocks
from pyragym.agents.updown.optimum.table import MUST_DRAW
from pyragym.agents.updown.optimum.values import QUESTION, answer
from pyragym.envs.updown.rules import stock_size, top_rank
from pyragym.kit import Array, Game, States, rank_of

# Bytes that it takes, beside those of the pages and of each layout's set of stocks.
_FOR_A_LAYOUT, _FOR_A_STOCK = 64, 256
_MOST_LAYOUTS = 2**23  # thirty times those of Golf
_FIRST_PAGES = 2**22  # bytes, beside as many as the layouts take


def is_open(views: States) -> Array:
    is_all_face_up: Array = views["remaining"] == views["face_up"]
    return is_all_face_up


def sizes(views: States) -> Array:
    """The layouts times the stocks. It takes each column for a pile, which in Golf it is."""
    layouts = np.empty(len(views))
    count_pile_layouts(views, layouts)
    products: Array = layouts * (views["unseen"][:, 1:] + 1.0).prod(axis=1)
    return products


def open_optimum(game: Game, views: States, limits: Limits) -> Optimum:
    """The first view must be open, and every other must be one that play can come to from it."""
    first = views[0]
    kinds = Kinds.of(first.unseen, useful_ranks(first))
    held, for_a_layout = kinds.words * WORD * _FOR_A_STOCK, kinds.words * WORD // 8 + _FOR_A_LAYOUT
    most = min((limits.memory - held) // for_a_layout, _MOST_LAYOUTS)
    layouts = list_layouts(first, most) if most > 0 else None
    if layouts is None:
        return Optimum(None, 0)
    held += len(layouts.masks) * for_a_layout
    # Only solving tells how many pages are needed. Too few run out early, so little is done twice.
    memory = 2 * held + _FIRST_PAGES
    while True:
        memory = min(memory, limits.memory)
        with limits.claim(memory):
            found = _solve(game, views, layouts, kinds, limits.nodes, memory - held)
        if found.chances is not None or found.nodes >= limits.nodes or memory == limits.memory:
            return found
        memory *= 2


def _solve(
    game: Game, views: States, layouts: Layouts, kinds: Kinds, nodes: int, memory: int
) -> Optimum:
    stocks = number_stocks(kinds, draws=stock_size(views[0]))
    reach = find_reach(layouts, stocks, top_rank(views[0]), memory)
    if reach is None:
        return Optimum(None, 0)
    rows, actions = np.nonzero(game.masks(views))
    questions = _afterstates(game, views, rows, actions, layouts)
    questions["stock"] = kinds.number(views["unseen"])[rows]
    answers, valued = answer(questions, layouts, stocks, reach, nodes, memory)
    if answers is None:
        return Optimum(None, valued)
    chances = np.zeros((len(views), game.action_count))
    chances[rows, actions] = np.minimum(answers, 1)
    return Optimum(chances, valued)


def _afterstates(game: Game, views: States, rows: Array, actions: Array, layouts: Layouts) -> Array:
    """The layout and the waste top after each move, before any card is drawn."""
    is_play = actions < game.variants[0].notation.first_draw
    masks = views["remaining"][rows] & ~(is_play.astype(np.int64) << actions)
    by_mask, questions = np.argsort(layouts.masks), np.empty(len(rows), QUESTION)
    questions["layout"] = by_mask[np.searchsorted(layouts.masks, masks, sorter=by_mask)]
    questions["top"] = np.where(is_play, rank_of(views["cards"][rows, actions]), MUST_DRAW)
    return questions
