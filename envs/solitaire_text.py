"""Drawing that both solitaires share."""

from pyragym.envs.cards import card_name
from pyragym.envs.intrinsics import bit_indices, has_bit
from pyragym.envs.jit import State
from pyragym.envs.solitaire import SLOTS, Layout

_CARD_PITCH = 4


def draw_rows(layout: Layout, row_sizes: tuple[int, ...], view: State) -> list[str]:
    """Each card sits midway between the two that lie on it."""
    first_bottom_slot = SLOTS - row_sizes[-1]
    indents = [0] * SLOTS
    for slot in reversed(range(SLOTS)):
        covers = bit_indices(layout.covers[slot])
        bottom_indent = (slot - first_bottom_slot) * _CARD_PITCH
        indents[slot] = sum(indents[cover] for cover in covers) // 2 if covers else bottom_indent
    lines, first = [], 0
    for size in row_sizes:
        line = ""
        for slot in range(first, first + size):
            name = card_name(view.cards[slot]) if has_bit(view.remaining, slot) else "--"
            line = line.ljust(indents[slot]) + name
        lines.append(line)
        first += size
    return lines


def outcome(view: State) -> str:
    if view.legal:
        return ""
    if view.forfeited:
        return "   lost by an illegal action"
    return f"   lost with {view.cards_left} left" if view.cards_left else "   won"
