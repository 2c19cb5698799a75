"""Which of a game's observations a model takes, by a comparison of their spaces."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from pyragym.agents.core.fit import check_fit
from pyragym.agents.core.move_observation import MOVES
from pyragym.agents.families import encodings_of
from pyragym.envs import migrations
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.encoding import Encoding, offsets
from pyragym.envs.errors import UserError
from pyragym.envs.games import FAMILIES, SPACE_NOTE, Game


def split_keys(name: str, space: Any, actions: int) -> tuple[str | None, str | None]:
    """For a `Dict` space, the keys of the observation and of any mask."""
    if not isinstance(space, spaces.Dict):
        return None, None
    masks = [key for key in space if space[key].shape == (actions,)]
    others = [key for key in space if key not in masks]
    if len(masks) > 1 or len(others) != 1:
        raise UserError(f"{name} takes {', '.join(space)}, and an env gives one array and a mask")
    return others[0], masks[0] if masks else None


def encoding_of(name: str, space: Any, action_space: Any, game: Game) -> Encoding:
    if note := getattr(space, SPACE_NOTE, None):
        check_fit(name, note["game"], migrations.options(note["game"], note["options"]), game)
    encoding = _of_shape(name, space.shape, action_space, game)
    own = encoding.space()
    if not (np.array_equal(space.low, own.low) and np.array_equal(space.high, own.high)):
        raise UserError(
            f"{name} was trained on scaled observations, from {space.low.min():g} to "
            f"{space.high.max():g}, as under NormalizeObservation or RescaleObservation; "
            "give it as a policy that scales them in the same way, with pyragym.agents.BatchPolicy"
        )
    return encoding


def could_be_raw(observations: Array, encoding: Encoding) -> bool:
    if encoding.name == MOVES:  # its space has no bounds, but each move's row begins with a flag
        return bool(np.isin(observations[..., offsets(encoding.fields)], (0, 1)).all())
    space = encoding.space()
    return bool(((space.low <= observations) & (observations <= space.high)).all())


def _of_shape(name: str, shape: Any, action_space: Any, game: Game) -> Encoding:
    for family in (game.family, *FAMILIES.values()):
        for encoding in encodings_of(family).values():
            if shape == (encoding.size,) and action_space == spaces.Discrete(family.action_count):
                if family is game.family:
                    return encoding
                fitting = family.usual_preset
                raise UserError(f"{name} was made for {fitting}, not {game}; use {fitting}")
    if action_space == game.action_space():
        _refuse_stacked_frames(name, shape, game)
    offered = " or ".join(f"({e.size},) for {e.name!r}" for e in game.family.encodings)
    raise UserError(
        f"{name} takes observations of shape {shape} and acts in {action_space}, "
        f"but {game} gives {offered} and has {game.action_count} actions"
    )


def _refuse_stacked_frames(name: str, shape: Any, game: Game) -> None:
    for encoding in game.family.encodings:
        frames, rest = divmod(math.prod(shape or (1,)), encoding.size)
        if frames > 1 and rest == 0:
            raise UserError(
                f"{name} takes {frames} stacked frames, as from VecFrameStack or "
                "FrameStackObservation, and an agent here gets only the latest; "
                "play it in an env with that wrapper"
            )
