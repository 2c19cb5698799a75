"""What a resumed run takes from its folder, and what it may not change."""

import dataclasses
import json
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyragym.agents.built_in import is_built_in
from pyragym.agents.custom.architecture import is_own_network, without_file
from pyragym.agents.spec import parse_agent
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.train.runs import checkpoint
from pyragym.train.runs.folder import TRACKED, Config, is_blank, read_config
from pyragym.train.settings.kinds import KINDS, AnySettings, Settings, change_settings


def resumed_run(
    out: str | Path | None, game: Game, purpose: str, given: Mapping[str, Any]
) -> tuple[Path, dict[str, Any]]:
    """The run's folder, and the `given` arguments with those left out filled in from its config."""
    folder = _latest_run(game.label, purpose) if out is None else Path(out).expanduser()
    if is_blank(folder):
        warnings.warn(f"{folder} holds no run to resume, so one starts there", stacklevel=3)
        return folder, dict(given)
    if (made_by := _purpose_of(folder)) != purpose:
        if made_by == TRACKED:
            raise UserError(
                f"{folder} is from a training loop of your own, which only it can resume"
            )
        raise UserError(f"{folder} is a run of '{made_by}', so go on with '{made_by} --resume'")
    return folder, _resumed_arguments(folder, game, given)


def _latest_run(label: str, purpose: str) -> Path:
    matches = (re.fullmatch(rf"{label}-([0-9]+)", path.name) for path in Path("runs").glob("*"))
    for match in sorted(filter(None, matches), key=lambda match: -int(match[1])):
        folder = Path("runs", match[0])
        if is_blank(folder) or _purpose_of(folder) == purpose:
            return folder
    raise UserError(f"there is no runs/{label}-N to resume with '{purpose}'; name one with --out")


def _purpose_of(folder: Path) -> str:
    """The command that a run belongs to. The two differ in what they report at the end."""
    config = read_config(folder)[1]
    if config.purpose:
        return config.purpose
    # The first release left only traces: its command, and a baseline other than `tips`.
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (folder / "command.txt").read_bytes().split()[1:2] == [b"exploit"]:
            return "exploit"
        if json.loads((folder / "evaluation.json").read_bytes())["baseline"]["agent"] != "tips":
            return "exploit"
    return "train"


def _resumed_arguments(folder: Path, game: Game, given: Mapping[str, Any]) -> dict[str, Any]:
    stored_game, config = read_config(folder)
    if not (folder / checkpoint.NAME).exists() and any(folder.glob("*.safetensors")):
        raise UserError(f"{folder} has no {checkpoint.NAME}, so it can be played but not resumed")
    if stored_game.preset != game.preset or (game.changes and stored_game != game):
        raise UserError(f"{folder} is a run of {stored_game.and_not(game)}")
    settings = _stored_settings(folder, config)
    stored: dict[str, Any] = {
        "algo": config.algo,
        "seed": config.seed,
        "settings": settings,
        "all_table_sizes": settings.all_table_sizes,
    }
    if given["minutes"] is None and given["steps"] is None:
        stored |= {"minutes": config.minutes, "steps": config.steps}
    if given["against"] is None and config.against:
        for name in config.against:
            if not is_built_in(name, stored_game):  # a file must not choose what code runs
                raise UserError(f"{folder} was trained against {name}; give its --against again")
        stored["against"] = config.against
    if "network" in given:
        stored["network"] = _stored_network(folder, config, given)
    _check_stored_pool(folder, settings, given)
    if config.init and not ((folder / checkpoint.NAME).exists() or given.get("init")):
        raise UserError(f"{folder} had not begun, so give its --init {config.init} again")
    stated = {
        key: value for key, value in given.items() if value is not None and value is not False
    }
    return dict(given) | stored | stated | {"game": stored_game}


def _stored_network(folder: Path, config: Config, given: Mapping[str, Any]) -> str | None:
    if not is_own_network(config.network):
        return config.network
    if given["network"] is None and given["init"] is None:  # a file must not choose what code runs
        raise UserError(f"{folder} has the network {config.network}; give its --network again")
    return None


def _check_stored_pool(folder: Path, settings: AnySettings, given: Mapping[str, Any]) -> None:
    pool = settings.pool if isinstance(settings, Settings) else ()
    is_stated = given["settings"] is not None or "pool" in (given["changes"] or {})
    for name in pool:
        if parse_agent(name).runs_code and not is_stated:
            raise UserError(f"{folder} has {name} in its pool; give its --set pool=... again")


def check_same_run(folder: Path, config: Config) -> Config:
    """Only the budget may change. Returns the config to store."""
    stored = read_config(folder)[1]
    settings = dataclasses.asdict(_stored_settings(folder, stored))
    pairs = [
        (key, getattr(stored, key), getattr(config, key)) for key in ("algo", "seed", "against")
    ]
    pairs += [("network", without_file(stored.network), without_file(config.network))]
    pairs += [("init", stored.init, config.init or stored.init)]
    pairs += [(key, settings.get(key), new) for key, new in config.settings.items()]
    for key, old, new in pairs:
        if old != new:
            raise UserError(
                f"{folder} was started with {key} {old}, and cannot go on with {new}; "
                "leave that out, or start a new run"
            )
    return dataclasses.replace(config, init=stored.init)


def _stored_settings(folder: Path, config: Config) -> AnySettings:
    """A setting that came after the run was started takes its default."""
    try:
        kind = KINDS[one_of("algorithm", config.algo, KINDS)]
        return change_settings(kind(), config.settings)
    except UserError as error:
        path = folder / "config.json"
        raise UserError(f"{path} is damaged, or from a newer pyragym: {error}") from None
