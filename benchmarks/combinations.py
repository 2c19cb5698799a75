"""Seeded samples of a game's options."""

import contextlib
import random
from collections.abc import Mapping, Sequence
from typing import Any

from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, make_game

_RECALLS = (0.0, 0.3, 0.6, 0.8, 0.9, 1.0, 1.0)
_TRIES = 100  # for each game wanted, after which there are taken to be no more


def sample_games(preset: str, count: int, seed: int, **narrowed: Sequence[Any]) -> list[Game]:
    """`count` different games, or all if there are fewer. Keywords narrow an option's values."""
    rng, choices = random.Random(seed), {**_choices(make_game(preset)), **narrowed}
    games: dict[str, Game] = {}
    for _ in range(_TRIES * count):
        options = {name: rng.choice(values) for name, values in choices.items()}
        with contextlib.suppress(UserError):  # some options rule each other out
            games.setdefault(str(options), make_game(preset, **options))
        if len(games) == count:
            break
    return list(games.values())


def _choices(game: Game) -> Mapping[str, Sequence[Any]]:
    choices: dict[str, Sequence[Any]] = {
        option.name: option.values
        for option in game.family.options
        if option.affects_play and option.name in game.options
    }
    if "recall" in choices:
        choices["recall"] = _RECALLS
    if "stock" in choices:
        choices["stock"] = range(game.options["stock"] + 1)
    return choices
