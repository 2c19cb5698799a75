"""What a game must supply for the shared drivers, adapters and evaluation to run it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from pyragym.envs.compiled.jit import State
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.options import Option, Options


def state_dtype(seats: int, fields: list[Any]) -> np.dtype[Any]:
    """A game's own fields, after those that the drivers read."""
    common = [
        ("legal", np.int64),  # bit a is set while action a is legal, so 0 means that play is over
        ("rewards", np.float64, (seats,)),  # what the last step paid each seat
        ("moves", np.int32),
        ("seat", np.int8),  # whose turn it is
        ("forfeited", np.bool_),  # `seat` ended the game with an illegal action
        ("cards", np.int8, (DECK_SIZE,)),
    ]
    return np.dtype((np.record, np.dtype(common + fields, align=True)), align=True)


@dataclass(frozen=True, eq=False)
class Family:
    """One game, under any options.

    `rules` is a module with `STATE`, `ACTIONS`, `RULES_VERSION` and these kernels:

    - `start(state, key)` begins a game from `state.cards`;
    - `step(state, action)` plays a legal action;
    - `forfeit(state)` ends the game after an illegal one;
    - `hide(state, seat)` blanks what a seat cannot know, which makes the state a view;
    - in a solitaire, `resample(view, key)` deals the blanked cards afresh,
      `seen_places(state)` has a bit for each card of the deck that has been seen, and
      `legal_actions(state)` works out `state.legal`.
    """

    name: str
    rules: ModuleType
    options: tuple[Option, ...]
    presets: Mapping[str, Options]
    encodings: tuple[Encoding, ...]
    resolve: Callable[[str, Mapping[str, Any]], Options]  # (preset, changes) -> every option
    configure: Callable[[State, Options], None]  # write options into a blank state
    endings: Endings
    describe: Callable[[State], str]  # a view as text
    action_name: Callable[[State, int], str]
