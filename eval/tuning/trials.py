"""The file that keeps a search's finished trials."""

import contextlib
import itertools
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pyragym.envs.errors import UserError
from pyragym.envs.files import check_output
from pyragym.envs.games import Game, stored_options
from pyragym.envs.stored import read_json, write_json

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Trial:
    parameters: dict[str, int | float]
    validation: float


@dataclass(frozen=True)
class _Stored:
    format_version: int
    setup: dict[str, Any]  # all that a trial's score depends on, beside its parameters
    trials: list[Trial]


class TrialFile:
    """It is replaced whole after each trial."""

    def __init__(
        self, out: str | Path | None, game: Game, setup: dict[str, Any], resume: bool
    ) -> None:
        self.setup, self.trials = json.loads(json.dumps(setup)), list[Trial]()
        self.path = _usual_path(game, resume) if out is None else check_output(out, ".json")
        if not (self.path.exists() and self.path.stat().st_size):
            return
        if not resume:
            raise UserError(
                f"{self.path} exists, and is never overwritten; add --resume, or name another"
            )
        stored = read_json(self.path, _Stored, FORMAT_VERSION)
        with contextlib.suppress(UserError, KeyError, TypeError):  # then it differs anyway
            stored.setup["options"] = stored_options(stored.setup["game"], stored.setup["options"])
        for key, value in self.setup.items():
            if stored.setup.get(key) != value:
                raise UserError(
                    f"the trials in {self.path} had {key} {stored.setup.get(key)!r:.100}, and "
                    f"cannot go on with {value!r:.100}; give that again, or start a new search"
                )
        self.trials = stored.trials

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        write_json(self.path, asdict(_Stored(FORMAT_VERSION, self.setup, self.trials)))

    def how_to_go_on(self) -> str:
        if not self.trials:
            return "no trial had finished"
        return f"{self.path} keeps the {len(self.trials)} finished trials; add --resume to go on"


def _usual_path(game: Game, resume: bool) -> Path:
    """The first that is free, or to resume, the one before that."""
    Path("runs").mkdir(exist_ok=True)
    paths = (Path("runs", f"tune-{game.label}-{number}.json") for number in itertools.count(1))
    latest = None
    while (path := next(paths)).exists():
        latest = path
    if not resume:
        return path
    if latest is None:
        raise UserError(f"there is no runs/tune-{game.label}-N.json to resume; name one with --out")
    return latest
