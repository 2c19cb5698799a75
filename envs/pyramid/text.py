"""Pyramid as text."""

from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import SLOTS, PyramidState
from pyragym.envs.solitaire.text import draw_rows, gone_line, outcome
from pyragym.kit import bit_indices, format_deck


def describe(view: PyramidState, recalls: bool = True) -> str:
    """Without `recalls`, it has only what is in sight."""
    stock, waste = piles(view)
    seen = [place for place in stock if place < view.seen]
    gone = bit_indices(rules.seen_places(view) & ~view.remaining)
    redeals = "unlimited" if view.redeals_left == rules.UNLIMITED else str(view.redeals_left)
    of_waste = format_deck(view.cards[waste[::-1]]) or "--"
    if not recalls:
        seen, gone = seen[: int(view.open_stock)], []
        of_waste = f"{of_waste.split()[0]} ({len(waste)})"
    elif view.redeals_left == rules.UNLIMITED:
        redeals += f" (idle passes: {view.idle_passes})"
    of_stock = (format_deck(view.cards[seen]) or "??") if stock else "--"
    piles_text = f"stock {of_stock} ({len(stock)})   redeals {redeals}{outcome(view)}"
    rows = draw_rows(rules.LAYOUT, view)
    return "\n".join([*rows, "", piles_text, f"waste {of_waste}", *gone_line(view.cards[gone])])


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
