"""How a run resumes.

`find_run` loads its config, which supplies the arguments that were left out. The caller builds a
config from those as for a new run, `check_same_run` compares the two, and `Loop` then takes up the
checkpoint.

A stored file must never choose what code runs. So whatever names a user's code has to be given
again.
"""

import re
import warnings
from collections.abc import Mapping
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

from pyragym.agents.built_in import is_built_in
from pyragym.agents.custom.saved_agents import is_own_network, without_file
from pyragym.agents.provenance import require_same
from pyragym.agents.spec import parse_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.train.runs import checkpoint
from pyragym.train.runs.config import EXPLOIT, TRACK, RunConfig
from pyragym.train.runs.folder import is_blank, read_config
from pyragym.train.settings.kinds import AnySettings


def find_run(out: str | Path | None, game: Game, purpose: str) -> tuple[Path, RunConfig | None]:
    """The folder to resume, and its config, unless it holds no run yet."""
    folder = _latest_run(game.label, purpose) if out is None else Path(out).expanduser()
    if is_blank(folder):
        warnings.warn(f"{folder} holds no run to resume, so one starts there", stacklevel=3)
        return folder, None
    stored = read_config(folder)
    if stored.purpose == TRACK:
        raise UserError(f"{folder} is from a training loop of your own, which only it can resume")
    if (made_by := stored.purpose) != purpose:
        raise UserError(f"{folder} is a run of '{made_by}', so go on with '{made_by} --resume'")
    if not (folder / checkpoint.NAME).exists() and any(folder.glob("*.safetensors")):
        raise UserError(f"{folder} has no {checkpoint.NAME}, so it can be played but not resumed")
    if stored.game != game.preset or (game.changes and stored.make_game() != game):
        raise UserError(f"{folder} is a run of {stored.make_game().and_not(game)}")
    try:
        stored.make_settings()
    except UserError as error:
        path = folder / "config.json"
        raise UserError(f"{path} is damaged, or from a newer pyragym: {error}") from None
    return folder, stored


def _latest_run(label: str, purpose: str) -> Path:
    matches = (re.fullmatch(rf"{label}-([0-9]+)", path.name) for path in Path("runs").glob("*"))
    for match in sorted(filter(None, matches), key=lambda match: -int(match[1])):
        folder = Path("runs", match[0])
        if is_blank(folder) or read_config(folder).purpose == purpose:
            return folder
    raise UserError(f"there is no runs/{label}-N to resume with '{purpose}'; name one with --out")


def stored_opponents(folder: Path, stored: RunConfig) -> list[str] | None:
    for name in stored.against:
        if not is_built_in(name, stored.make_game()):
            raise UserError(f"{folder} was trained against {name}; give its --against again")
    return stored.against or None


def stored_network(folder: Path, stored: RunConfig) -> str:
    """For a run that is given neither its `network` nor its `init` again."""
    if is_own_network(stored.network):
        raise UserError(f"{folder} has the network {stored.network}; give its --network again")
    return stored.network


def stored_settings(
    folder: Path, stored: RunConfig, changes: Mapping[str, Any] | None
) -> AnySettings:
    settings = stored.make_settings()
    for name in settings.pool:
        if parse_agent(name).runs_code and "pool" not in (changes or {}):
            raise UserError(f"{folder} has {name} in its pool; give its --set pool=... again")
    return settings


def check_same_run(folder: Path, config: RunConfig) -> None:
    """Only the budget may change, and any setting that is newer than the run."""
    run = read_config(folder)
    if config.validation_levels != run.validation_levels:
        raise UserError(
            f"{folder} was started with validation on {run.make_judged_game()}, and cannot go on "
            "with other levels; leave those out, or start a new run"
        )
    stored, wanted = _what_is_fixed(run), _what_is_fixed(config)
    newer = config.settings.keys() - run.settings.keys()
    for key, value in wanted.items():
        if stored.get(key) != value and key not in newer:
            raise UserError(
                f"{folder} was started with {key} {stored.get(key)}, and cannot go on with "
                f"{value}; leave that out, or start a new run"
            )
    for name, then, now in zip_longest(run.against, run.fingerprints, config.fingerprints):
        # A policy may go on learning from an opponent that nothing identifies. A response may not.
        if then or (run.purpose == EXPLOIT and not is_built_in(name, run.make_game())):
            require_same(folder, name, then, now)


def _what_is_fixed(config: RunConfig) -> dict[str, Any]:
    fixed = {key: getattr(config, key) for key in ("algo", "seed", "against", "init")}
    return fixed | {"network": without_file(config.network)} | asdict(config.make_settings())
