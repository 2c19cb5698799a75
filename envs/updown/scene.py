"""A position, laid out for drawing."""

from collections.abc import Sequence

from pyragym.envs.solitaire.scene import (
    COLUMN_WIDTH,
    ROW_HEIGHT,
    add_layout,
    add_notes,
    add_stock,
    add_waste,
)
from pyragym.envs.updown.state import UpDownState, layout_of, level_of
from pyragym.kit import CARD_HEIGHT, CARD_WIDTH, Scene

_NARROWEST, _TERMINAL_WIDTH = 60, 80


def lay_out(
    view: UpDownState, whole: UpDownState | None, _seat: int, _names: Sequence[str]
) -> Scene:
    layout, level = layout_of(view), level_of(view)
    layout_width = layout.columns.max().item() * COLUMN_WIDTH + CARD_WIDTH
    width, piles_y = max(layout_width, _NARROWEST), (len(layout.row_sizes) + 1) * ROW_HEIGHT + 1
    scene = Scene(width, piles_y + CARD_HEIGHT + 1, note_lines=2, is_wide=width > _TERMINAL_WIDTH)
    add_layout(scene, layout, (width - layout_width) // 2, view, whole)
    middle, apart, stock = (width - CARD_WIDTH) // 2, 0, range(view.cursor, level.dealt)
    if level.dealt > level.slots + 1:
        apart = 9 if scene.is_wide else 6
        add_stock(scene, middle - apart, piles_y, view, stock, is_open=False)
    top = view.cards.tolist().index(view.waste[view.waste_size - 1])
    add_waste(scene, middle + apart, piles_y, view, view.waste_size, top)
    add_notes(scene, view, whole, stock)
    return scene
