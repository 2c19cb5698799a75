"""Games as text with boxed cards, or as pictures. Each game lays out one scene for both."""

import io
from collections.abc import Sequence

import numpy as np

from pyragym.envs.compiled.jit import States
from pyragym.envs.core.scene import Scene
from pyragym.envs.games import Game

NOBODY = -1  # as a seat: show no hand at all
_PLAIN_WIDTH, _PLAIN_LINES = 80, 16


def png_of(game: Game, state: States, seat: int, spectator: bool = False) -> bytes | None:
    """For a notebook, which shows the text instead if this is None."""
    if game.family.lay_out is None:
        return None
    from pyragym.envs.drawing.pictures import draw_picture  # imports Pillow

    file = io.BytesIO()
    draw_picture(scene_of(game, state, seat, spectator)).save(file, "PNG")
    return file.getvalue()


def scene_of(
    game: Game, state: States, seat: int, spectator: bool = False, names: Sequence[str] = ()
) -> Scene:
    """One state as a seat sees it. Only for a spectator does a hidden card get any further."""
    view = game.views(state, seats=np.array([max(seat, 0)]))[0]
    if game.family.lay_out is None:  # so it is all in words
        notes = [] if seat == NOBODY else game.family.describe(view).splitlines()
        return Scene(_PLAIN_WIDTH, 0, _PLAIN_LINES, notes=notes)
    return game.family.lay_out(view, state[0] if spectator else None, seat, names)
