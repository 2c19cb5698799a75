"""The plain text that solitaires share."""

from collections.abc import Sequence

from pyragym.envs.compiled.bits import bit_indices, has_bit
from pyragym.envs.compiled.jit import Array, State
from pyragym.envs.core.cards import card_name, format_deck
from pyragym.envs.solitaire.layout import SLOTS, Layout

_CARD_PITCH = 4


def indents(layout: Layout, pitch: int) -> list[int]:
    """Each card sits midway between the two that lie on it."""
    first_bottom_slot, found = SLOTS - layout.row_sizes[-1], [0] * SLOTS
    for slot in reversed(range(SLOTS)):
        covers = bit_indices(layout.covers[slot])
        bottom_indent = (slot - first_bottom_slot) * pitch
        found[slot] = sum(found[cover] for cover in covers) // 2 if covers else bottom_indent
    return found


def draw_rows(layout: Layout, view: State, names: Sequence[str] = ()) -> list[str]:
    names = names or [card_name(card) for card in view.cards]
    lines, first, starts = [], 0, indents(layout, _CARD_PITCH)
    for size in layout.row_sizes:
        line = ""
        for slot in range(first, first + size):
            name = names[slot] if has_bit(view.remaining, slot) else "--"
            line = line.ljust(starts[slot]) + name
        lines.append(line)
        first += size
    return lines


def gone_line(cards: Array) -> list[str]:
    """The cards that have left play, which a player who counts needs to know."""
    return [f"gone {format_deck(cards)}"] if len(cards) else []


def outcome(view: State) -> str:
    if view.legal:
        return ""
    if view.forfeited:
        return "   lost by an illegal action"
    return f"   lost with {view.cards_left} left" if view.cards_left else "   won"
