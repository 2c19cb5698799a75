"""Games as text with boxed cards, or as pictures. Each game lays out one scene for both."""

import importlib
from collections.abc import Sequence

from pyragym.envs.compiled.jit import States
from pyragym.envs.core.scene import Scene
from pyragym.envs.games import Game

NOBODY = -1  # as a seat: show no hand at all


def scene_of(
    game: Game, state: States, seat: int, spectator: bool = False, names: Sequence[str] = ()
) -> Scene:
    """One state as a seat sees it. Only for a spectator does a hidden card get any further."""
    module = importlib.import_module(f"pyragym.envs.{game.family.name}.scene")
    view = game.views(state, seats=state["seat"] * 0 + max(seat, 0))[0]
    scene: Scene = module.lay_out(view, state[0] if spectator else None, seat, names)
    return scene
