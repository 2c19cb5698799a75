"""What `render()` does, for every env."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyragym.envs.drawing import scene_of
from pyragym.envs.drawing.boxes import draw_text, for_stream
from pyragym.envs.engine.batch import Batch
from pyragym.envs.errors import UserError, one_of

RENDER_MODES = ["ansi", "human", "rgb_array"]
RENDER_FPS = 2


@dataclass(frozen=True)
class Renderer:
    mode: str | None = None
    spectator: bool = False

    def __post_init__(self) -> None:
        if self.mode is not None:
            one_of("render_mode", self.mode, RENDER_MODES)
        if not isinstance(self.spectator, bool | np.bool_):
            raise UserError(f"spectator must be True or False, not {self.spectator!r}")

    def render(self, batch: Batch, row: int = 0) -> Any:
        batch.require_begun()
        if self.mode is None:
            return None
        seat = batch.observers(np.array([row])).item()
        scene = scene_of(batch.game, batch.states[row : row + 1], seat, self.spectator)
        if self.mode == "rgb_array":
            from pyragym.envs.drawing.pictures import draw_picture  # imports Pillow

            return np.array(draw_picture(scene))
        if self.mode == "human":
            print(for_stream(scene, sys.stdout), end="\n\n")
            return None
        return draw_text(scene)
