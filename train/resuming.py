"""What a resumed run takes from its folder, and what it may not change."""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyragym.agents.registry import is_built_in
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.train import checkpoint
from pyragym.train.run_folder import read_config
from pyragym.train.settings import KINDS, Settings, ValueSettings


def resumed_arguments(folder: Path, game: Game, given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `train`, with those that were left out filled in from the run's config."""
    stored_game, config = read_config(folder)
    if not (folder / checkpoint.NAME).exists() and any(folder.glob("*.safetensors")):
        raise UserError(f"{folder} has no {checkpoint.NAME}, so it can be played but not resumed")
    if stored_game.preset != game.preset or (game.changes and stored_game != game):
        raise UserError(f"{folder} is a run of {stored_game}, not {game}")
    settings = _stored_settings(folder, config)
    stored = {
        "game": stored_game,
        "algo": config["algo"],
        "seed": config["seed"],
        "settings": settings,
        "all_table_sizes": getattr(settings, "all_table_sizes", False),
    }
    if given["minutes"] is None and given["steps"] is None:
        stored |= {"minutes": config["minutes"], "steps": config["steps"]}
    if given["against"] is None and config["against"]:
        for name in config["against"]:
            if not is_built_in(str(name), stored_game):  # a file must not choose what code runs
                raise UserError(f"{folder} was trained against {name}; give its --against again")
        stored["against"] = config["against"]
    stated = {
        key: value for key, value in given.items() if value is not None and value is not False
    }
    return dict(given) | stored | {key: stated[key] for key in stated if key != "game"}


def check_same_run(folder: Path, config: Mapping[str, Any]) -> None:
    """Only the budget may change."""
    stored, wanted = read_config(folder)[1], json.loads(json.dumps(config))
    stored["settings"] = json.loads(
        json.dumps(dataclasses.asdict(_stored_settings(folder, stored)))
    )
    pairs = [(key, stored[key], wanted[key]) for key in ("algo", "seed", "against")]
    pairs += [(key, stored["settings"].get(key), new) for key, new in wanted["settings"].items()]
    for key, old, new in pairs:
        if old != new:
            raise UserError(
                f"{folder} was started with {key} {old}, and cannot go on with {new}; "
                "leave that out, or start a new run"
            )


def _stored_settings(folder: Path, config: Mapping[str, Any]) -> Settings | ValueSettings:
    """A setting that came after the run was started takes its default."""
    try:
        return KINDS[one_of("algorithm", config["algo"], KINDS)]().with_changes(config["settings"])
    except UserError as error:
        path = folder / "config.json"
        raise UserError(f"{path} is damaged, or from a newer pyragym: {error}") from None
