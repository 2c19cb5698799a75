"""The file that keeps a search's finished trials."""

import itertools
import json
import re
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pyragym.envs import migrations
from pyragym.envs.errors import UserError
from pyragym.envs.files import check_output
from pyragym.envs.games import Game
from pyragym.envs.locks import first_free_file, locked_file
from pyragym.envs.stored import read_json, write_json

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Trial:
    parameters: dict[str, int | float]
    validation: float
    # If it took the lead: those of the agent with these parameters, and then of each opponent.
    fingerprints: list[str | None] = field(default_factory=list)


@dataclass(frozen=True)
class _Stored:
    format_version: int
    setup: dict[str, Any]  # all that a trial's score depends on, beside its parameters
    trials: list[Trial]


class TrialFile:
    """It is replaced whole after each trial."""

    def __init__(self, path: Path, setup: dict[str, Any], resume: bool) -> None:
        self.path, self.setup, self.trials = path, json.loads(json.dumps(setup)), list[Trial]()
        if not (self.path.exists() and self.path.stat().st_size):
            return
        if not resume:
            raise UserError(
                f"{self.path} exists, and is never overwritten; add --resume, or name another"
            )
        stored = read_json(self.path, _Stored, FORMAT_VERSION, migrations.trials)
        for key, value in self.setup.items():
            if stored.setup.get(key) != value:
                raise UserError(
                    f"the trials in {self.path} had {key} {stored.setup.get(key)!r:.100}, and "
                    f"cannot go on with {value!r:.100}; give that again, or start a new search"
                )
        self.trials = stored.trials

    @property
    def leader(self) -> Trial:
        return max(self.trials, key=lambda trial: trial.validation)

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        write_json(self.path, asdict(_Stored(FORMAT_VERSION, self.setup, self.trials)))

    def how_to_go_on(self) -> str:
        if not self.trials:
            return "no trial had finished"
        return f"{self.path} keeps the {len(self.trials)} finished trials; add --resume to go on"


def claim_path(out: str | Path | None, game: Game, resume: bool) -> AbstractContextManager[Path]:
    """Lock `out`; or else the first free runs/tune-GAME-N.json, or to resume, the latest."""
    if out is not None:
        return locked_file(check_output(out, ".json"))
    stem = f"tune-{game.label}"
    if not resume:
        return first_free_file(Path("runs", f"{stem}-{n}.json") for n in itertools.count(1))
    names = (re.fullmatch(rf"{stem}-([0-9]+)\.json", path.name) for path in Path("runs").glob("*"))
    latest = max(filter(None, names), key=lambda name: int(name[1]), default=None)
    if latest is None:
        raise UserError(f"there is no runs/tune-{game.label}-N.json to resume; name one with --out")
    return locked_file(Path("runs", latest[0]))
