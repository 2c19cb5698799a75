"""TriPeaks as text."""

from pyragym.envs.core.cards import card_name
from pyragym.envs.solitaire.text import draw_rows, gone_line, outcome
from pyragym.envs.updown.rules import DRAW, LAYOUT, TriPeaksState, stock_size


def describe(view: TriPeaksState) -> str:
    rows = draw_rows(LAYOUT, view)
    top = card_name(view.waste[view.waste_size - 1])
    piles = f"waste {top}   stock {stock_size(view)}{outcome(view)}"
    return "\n".join([*rows, "", piles, *gone_line(view.waste[: view.waste_size - 1])])


def action_name(view: TriPeaksState, action: int) -> str:
    return "draw" if action == DRAW else f"play {card_name(view.cards[action])}"
