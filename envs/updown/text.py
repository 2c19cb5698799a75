"""A position as text."""

from pyragym.envs.core.cards import card_name
from pyragym.envs.solitaire.text import draw_rows, gone_line, outcome
from pyragym.envs.updown.rules import is_draw, stock_size
from pyragym.envs.updown.state import UpDownState, layout_of


def describe(view: UpDownState) -> str:
    rows = draw_rows(layout_of(view), view)
    top = card_name(view.waste[view.waste_size - 1])
    piles = f"waste {top}   stock {stock_size(view)}{outcome(view)}"
    return "\n".join([*rows, "", piles, *gone_line(view.waste[: view.waste_size - 1])])


def action_name(view: UpDownState, action: int) -> str:
    if is_draw(view, action):
        return "draw" if stock_size(view) else "resign"
    return f"play {card_name(view.cards[action])}"
