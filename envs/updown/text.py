"""A position as text."""

from pyragym.envs.solitaire.text import draw_rows, gone_line, outcome
from pyragym.envs.updown.rules import stock_size
from pyragym.envs.updown.state import UpDownState, layout_of
from pyragym.kit import card_name, has_bit


def describe(view: UpDownState) -> str:
    return "\n".join([describe_table(view), *gone_line(view.waste[: view.waste_size - 1])])


def describe_table(view: UpDownState) -> str:
    top = card_name(view.waste[view.waste_size - 1])
    piles = f"waste {top}   stock {stock_size(view)}{outcome(view)}"
    return "\n".join([*draw_rows(layout_of(view), view), "", piles])


def action_name(view: UpDownState, action: int) -> str:
    """`solve` names every move, so this spares the level, and reads fields by key: it is faster."""
    if has_bit(view["remaining"], action):
        return f"play {card_name(view['cards'][action])}"
    return "draw" if view["moves"] or stock_size(view) else "resign"  # only a first move resigns
