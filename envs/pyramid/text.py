"""Pyramid as text."""

from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.core.cards import format_deck
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import SLOTS, PyramidState
from pyragym.envs.solitaire.text import draw_rows, gone_line, outcome


def describe(view: PyramidState) -> str:
    rows = draw_rows(rules.LAYOUT, view)
    stock, waste = piles(view)
    known_stock = format_deck(view.cards[[place for place in stock if place < view.seen]]) or "??"
    if view.redeals_left == rules.UNLIMITED:
        redeals = f"unlimited (idle passes: {view.idle_passes})"
    else:
        redeals = str(view.redeals_left)
    return "\n".join(
        [
            *rows,
            "",
            f"stock {known_stock if stock else '--'} ({len(stock)})   redeals {redeals}"
            + outcome(view),
            f"waste {format_deck(view.cards[waste[::-1]]) or '--'}",
            *gone_line(view.cards[bit_indices(rules.seen_places(view) & ~view.remaining)]),
        ]
    )


def piles(view: PyramidState) -> tuple[list[int], list[int]]:
    """The places of the stock, top first, and of the waste, top last."""
    places = bit_indices(view.remaining)
    stock = [place for place in places if place >= view.cursor]
    return stock, [place for place in places if SLOTS <= place < view.cursor]


def action_name(view: PyramidState, action: int) -> str:
    """The name of a legal action."""
    if action >= rules.DRAW:
        return "draw" if action == rules.DRAW else "redeal"
    places = bit_indices(rules.removed_by(view, action))
    return f"{'pair' if len(places) == 2 else 'king'} {format_deck(view.cards[places])}"
