"""What a run is, which never changes, and how this process carries it out, which may."""

import math
import numbers
from dataclasses import asdict, dataclass, field
from typing import Any

from pyragym.agents.provenance import fingerprint
from pyragym.envs.compiled.jit import working_clock
from pyragym.envs.core.options import Options
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.envs.level_sets import held_out
from pyragym.eval.results import Progress, no_progress
from pyragym.train.parts import Parts
from pyragym.train.runs.listeners import OnMetrics
from pyragym.train.settings.kinds import KINDS, AnySettings, change_settings


class Budget:
    def __init__(self, minutes: float | None, steps: int | None, default_minutes: float) -> None:
        if minutes is not None and steps is not None:
            raise UserError("give either minutes or steps, not both")
        if minutes is not None and not (
            isinstance(minutes, numbers.Real) and 0 < minutes < math.inf
        ):
            raise UserError(f"minutes must be a number above 0, not {minutes!r}")
        self.steps = None if steps is None else whole_number("steps", steps, 1)
        self.minutes = None if self.steps else float(minutes or default_minutes)
        self.start_clock()

    def start_clock(self, seconds_gone: float = 0.0) -> None:
        self._began = working_clock() - seconds_gone

    @property
    def seconds(self) -> float:
        return working_clock() - self._began

    def used(self, steps: int, seconds: float) -> float:
        """The share that has gone, from 0 to 1."""
        if self.minutes:
            return min(seconds / 60 / self.minutes, 1.0)
        return min(steps / (self.steps or 1), 1.0)


TRAIN, EXPLOIT, TRACK = "train", "exploit", "track"  # the commands that make runs


@dataclass(frozen=True, kw_only=True)
class RunConfig:
    """config.json. A resumed run must have the same one, apart from its budget."""

    game: str
    options: Options
    purpose: str  # TRAIN, EXPLOIT or TRACK
    algo: str
    network: str
    init: str | None = None  # the agent whose weights it started from
    against: list[str]
    fingerprints: list[str | None] = field(default_factory=list)  # of those opponents
    validation_levels: Options | None = None  # the options of a game of held-out levels
    seed: int | None  # a loop of someone's own need not have one
    minutes: float | None = None
    steps: int | None = None
    settings: dict[str, Any]  # the fields of `Settings` or `ValueSettings`

    def make_game(self) -> Game:
        return make_game(self.game, **self.options)

    def make_judged_game(self) -> Game:
        """The game on which the run is validated and tested."""
        return make_game(self.game, **(self.validation_levels or self.options))

    def make_settings(self) -> AnySettings:
        return change_settings(KINDS[one_of("algorithm", self.algo, KINDS)](), self.settings)


def make_config(
    purpose: str,
    game: Game,
    parts: Parts,
    settings: AnySettings,
    seed: int | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    stored: RunConfig | None = None,
    validation_levels: GameLike | None = None,
) -> RunConfig:
    """What is left out is that of the `stored` run, or else the default."""
    held = stored.validation_levels if stored else None
    if validation_levels is not None:
        held = held_out(validation_levels, game).options
    if stored and seed is None:
        seed = stored.seed
    if stored and minutes is None and steps is None:
        minutes, steps = stored.minutes, stored.steps
    budget = Budget(minutes, steps, settings.minutes)
    return RunConfig(
        game=game.preset,
        options=game.options,
        purpose=purpose,
        algo=settings.algo,
        network=parts.architecture.name,
        init=parts.init.name if parts.init else stored.init if stored else None,
        against=[opponent.name for opponent in parts.opponents],
        fingerprints=[fingerprint(opponent) for opponent in parts.opponents],
        validation_levels=held,
        seed=whole_number("seed", 0 if seed is None else seed, 0, 2**32 - 1),
        minutes=budget.minutes,
        steps=budget.steps,
        settings=asdict(settings),
    )


@dataclass(frozen=True)
class Runtime:
    """The arguments of `train` with these names."""

    deals: int | None = None
    workers: int | None = None
    progress: Progress = no_progress
    device: str = "cpu"
    threads: int = 1
    tensorboard: bool = False
    report: bool = True
    on_metrics: OnMetrics | None = None
