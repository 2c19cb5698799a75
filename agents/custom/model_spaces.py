"""Which of a game's observations a model takes, by a comparison of their spaces."""

import math
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from pyragym.agents.core.agent import check_fit
from pyragym.agents.core.features import MOVES
from pyragym.agents.families import encodings_of
from pyragym.envs import migrations
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.encoding import Encoding, offsets
from pyragym.envs.errors import UserError
from pyragym.envs.games import SPACE_NOTE, Game
from pyragym.envs.plug_ins import FAMILIES


class ModelInputs(NamedTuple):
    encoding: Encoding
    frames: int  # how many of the latest observations it takes at once
    key: str | None  # of the observation, in a `Dict` space
    mask_key: str | None  # of any mask there

    def own_part(self, whole: Any) -> Any:
        """Of the model's space or of its input, the env's observations."""
        return whole if self.key is None else whole[self.key]


def inputs_of(name: str, space: Any, action_space: Any, game: Game) -> ModelInputs:
    key, mask_key = _split_keys(name, space, spaces.flatdim(action_space))
    space = space if key is None else space[key]
    if note := getattr(space, SPACE_NOTE, None):
        check_fit(name, note["game"], migrations.options(note["game"], note["options"]), game)
    fitting = _of_size(name, space.shape, action_space, game)
    for encoding, frames in fitting:
        if _has_bounds_of(space, encoding, frames):
            return ModelInputs(encoding, frames, key, mask_key)
    raise UserError(
        f"{name} was trained on scaled observations, from {space.low.min():g} to "
        f"{space.high.max():g}, as under NormalizeObservation or RescaleObservation; "
        "give it as a policy that scales them in the same way, with pyragym.agents.BatchPolicy"
    )


def _split_keys(name: str, space: Any, actions: int) -> tuple[str | None, str | None]:
    """For a `Dict` space, the keys of the observation and of any mask, stacked or not."""
    if not isinstance(space, spaces.Dict):
        return None, None
    sizes = {key: spaces.flatdim(space[key]) for key in space}
    masks = [
        key for key, size in sizes.items() if size % actions == 0 and size < max(sizes.values())
    ]
    others = [key for key in space if key not in masks]
    if len(masks) > 1 or len(others) != 1:
        raise UserError(f"{name} takes {', '.join(space)}, and an env gives one array and a mask")
    return others[0], masks[0] if masks else None


def _has_bounds_of(space: Any, encoding: Encoding, frames: int) -> bool:
    """In any order, since VecFrameStack repeats each bound, though it appends whole frames."""
    own = encoding.space()
    return all(
        np.array_equal(np.sort(given, axis=None), np.sort(bounds.repeat(frames)))
        for given, bounds in ((space.low, own.low), (space.high, own.high))
    )


def could_be_raw(observations: Array, encoding: Encoding) -> bool:
    observations = observations.reshape(-1, encoding.size)  # a row a frame
    if encoding.name == MOVES:  # its space has no bounds, but each move's row begins with a flag
        return bool(np.isin(observations[..., offsets(encoding.fields)], (0, 1)).all())
    space = encoding.space()
    return bool(((space.low <= observations) & (observations <= space.high)).all())


def _of_size(name: str, shape: Any, action_space: Any, game: Game) -> list[tuple[Encoding, int]]:
    """The encodings that fill that shape, each with its number of frames."""
    size = math.prod(shape or (1,))
    for family in (game.family, *FAMILIES.values()):
        offered = encodings_of(family).values()
        fitting = [(each, size // each.size) for each in offered if size % each.size == 0]
        if fitting and action_space == spaces.Discrete(family.action_count):
            if family is game.family:
                return sorted(fitting, key=lambda pair: pair[1])
            preset = family.usual_preset
            raise UserError(f"{name} was made for {preset}, not {game}; use {preset}")
    sizes = " or ".join(f"({e.size},) for {e.name!r}" for e in game.family.encodings)
    raise UserError(
        f"{name} takes observations of shape {shape} and acts in {action_space}, "
        f"but {game} gives {sizes} and has {game.action_count} actions"
    )
