"""TriPeaks, laid out for drawing."""

from collections.abc import Sequence

from pyragym.envs.core.cards import DECK_SIZE, UNSEEN
from pyragym.envs.core.scene import Scene
from pyragym.envs.solitaire.scene import add_layout, add_notes, add_pile
from pyragym.envs.updown import rules
from pyragym.envs.updown.rules import TriPeaksState


def lay_out(
    view: TriPeaksState, whole: TriPeaksState | None, _seat: int, _names: Sequence[str]
) -> Scene:
    scene = Scene(60, 16, note_lines=2)
    add_layout(scene, rules.LAYOUT, 0, view, whole)
    add_pile(scene, 21, 11, "stock", rules.stock_size(view), UNSEEN)
    add_pile(scene, 33, 11, "waste", view.waste_size, view.waste[view.waste_size - 1])
    add_notes(scene, view, whole, range(view.cursor, DECK_SIZE))
    return scene
