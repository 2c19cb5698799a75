"""A position, laid out for drawing."""

from collections.abc import Sequence

from pyragym.envs.core.cards import UNSEEN
from pyragym.envs.core.scene import CARD_HEIGHT, CARD_WIDTH, Scene
from pyragym.envs.solitaire.scene import ROW_HEIGHT, add_layout, add_notes, add_pile
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import UpDownState, layout_of, level_of

_NARROWEST, _TERMINAL_WIDTH = 60, 80


def lay_out(
    view: UpDownState, whole: UpDownState | None, _seat: int, _names: Sequence[str]
) -> Scene:
    layout, level = layout_of(view), level_of(view)
    last_column, column_width = layout.columns.max().item(), CARD_WIDTH // 2
    if last_column * column_width + CARD_WIDTH > _TERMINAL_WIDTH:
        column_width -= 1  # neighbours overlap, and each still shows its rank and suit
    layout_width = last_column * column_width + CARD_WIDTH
    width, piles_y = max(layout_width, _NARROWEST), (len(layout.row_sizes) + 1) * ROW_HEIGHT + 1
    scene = Scene(width, piles_y + CARD_HEIGHT + 1, note_lines=2)
    add_layout(scene, layout, (width - layout_width) // 2, view, whole, column_width)
    if level.dealt > level.slots + 1:
        add_pile(scene, width // 2 - 9, piles_y, "stock", rules.stock_size(view), UNSEEN)
    top = view.waste[view.waste_size - 1]
    add_pile(scene, width // 2 + 3, piles_y, "waste", view.waste_size, top)
    add_notes(scene, view, whole, range(view.cursor, level.dealt))
    return scene
