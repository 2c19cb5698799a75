"""Pyramid, laid out for drawing."""

from collections.abc import Sequence

from pyragym.envs.pyramid import rules, text
from pyragym.envs.pyramid.rules import PyramidState
from pyragym.envs.solitaire.scene import add_layout, add_notes, add_stock, add_waste
from pyragym.kit import Label, Scene, format_deck


def lay_out(
    view: PyramidState, whole: PyramidState | None, _seat: int, _names: Sequence[str]
) -> Scene:
    scene, (stock, waste) = Scene(54, 16, note_lines=3), text.piles(view)
    add_layout(scene, rules.LAYOUT, 6, view, whole)
    add_stock(scene, 0, 0, view, stock, view.open_stock)
    add_waste(scene, 10, 0, view, len(waste), waste[-1] if waste else None)
    if view.redeals_left == rules.UNLIMITED:
        scene.labels.append(Label(38, 1, f"idle passes {view.idle_passes}"))
    elif view.redeals:
        scene.labels.append(Label(38, 1, f"redeals left {view.redeals_left}"))
    if len(waste) > 1:
        scene.notes.append(f"waste, top first: {format_deck(view.cards[waste[::-1]])}")
    add_notes(scene, view, whole, stock)
    return scene
