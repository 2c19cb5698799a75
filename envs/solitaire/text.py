"""The plain text that solitaires share."""

from collections.abc import Sequence

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import card_name, format_deck
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.state import LayoutState

_COLUMN_WIDTH = 2  # that of a card's name


def draw_rows(layout: Layout, view: LayoutState, names: Sequence[str] = ()) -> list[str]:
    names = names or [card_name(card) for card in view.cards]
    lines = [""] * len(layout.row_sizes)
    for slot, (row, column) in enumerate(zip(layout.rows, layout.columns, strict=True)):
        name = names[slot] if has_bit(view.remaining, slot) else "--"
        lines[row] = lines[row].ljust(column * _COLUMN_WIDTH) + name
    return lines


def gone_line(cards: Array) -> list[str]:
    """The cards that have left play, which a player who counts needs to know."""
    return [f"gone {format_deck(cards)}"] if len(cards) else []


def outcome(view: LayoutState) -> str:
    if view.legal:
        return ""
    if view.forfeited:
        return "   lost by an illegal action"
    return f"   lost with {view.cards_left} left" if view.cards_left else "   won"
