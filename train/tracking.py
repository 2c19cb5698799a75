"""A run folder, validation and the final comparison for a training loop of someone's own."""

import copy
import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from pyragym.agents import Agent
from pyragym.agents.core.answers import as_array
from pyragym.agents.registry import as_agent, make_opponents
from pyragym.envs.compiled.jit import working_clock
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import GameLike, make_game
from pyragym.envs.stored import write_json
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.evaluation import Evaluation
from pyragym.eval.workers import count_workers
from pyragym.train.runs.config import TRACK, RunConfig
from pyragym.train.runs.folder import claim_folder, unless_held_open, write_config, write_metrics
from pyragym.train.runs.listeners import Listeners, OnMetrics
from pyragym.train.runs.report import write_closing_report
from pyragym.train.settings.choosing import default_settings
from pyragym.train.validation import Validation

_SAVE_SECONDS = 10.0
_SPARE_METRICS = "metrics-final.csv"
_OWN_COLUMNS = ("seconds", "validation")
_METRIC_NAME = re.compile(r"\w[\w ./-]{0,59}")  # no spreadsheet takes one for a formula


class TrackedRun:
    """What `track` gives. Its `result` is the final comparison, once the block has ended."""

    def __init__(
        self, folder: Path, validation: Validation, deals: int, workers: int, listeners: Listeners
    ) -> None:
        self.folder, self._listeners = folder, listeners
        self.result: Evaluation | None = None
        self._validation, self._deals, self._workers = validation, deals, workers
        self._metrics: list[dict[str, Any]] = []
        self._agent: Agent | None = None
        self._began = self._saved_at = working_clock()
        self._is_open = True

    def log(self, steps: int, policy: Any = None, **metrics: Any) -> float | None:
        """Add a row to the run's curves. With a policy, validate it and return its score."""
        if not self._is_open:
            raise UserError(f"the run in {self.folder} has ended; log inside its with block")
        steps = whole_number("steps", steps, self._metrics[-1]["steps"] if self._metrics else 0)
        row: dict[str, Any] = {"steps": steps, "seconds": round(working_clock() - self._began, 1)}
        row |= {name: _number(name, value, steps) for name, value in metrics.items()}
        score = None
        if policy is not None:
            agent = copy.copy(as_agent(policy, self._validation.game, is_policy=True))
            agent.name = str(self.folder)
            score = self._validation.score(agent, self._deals, self._workers)
            self._agent = agent
        self._metrics.append(row | {"validation": score})
        if score is not None or working_clock() - self._saved_at >= _SAVE_SECONDS:
            self._save()
        self._listeners.tell(self._metrics[-1])
        return score

    def _save(self) -> None:
        with unless_held_open("A later log will write every row"):
            write_metrics(self.folder, self._metrics)
        self._saved_at = working_clock()

    def _close(self) -> None:
        self._is_open = False
        with unless_held_open(f"Every row is in {_SPARE_METRICS}"):
            try:
                write_metrics(self.folder, self._metrics)
            except PermissionError:  # there is no checkpoint to keep the rows
                write_metrics(self.folder, self._metrics, _SPARE_METRICS)
                raise

    def _test(self, deals: int, report: bool) -> None:
        if self._agent is None:
            raise UserError(f"no policy was logged, so {self.folder} has its curves and no result")
        self.result = self._validation.test(self._agent, deals, self._workers)
        write_json(self.folder / "evaluation.json", self.result)
        if report:
            write_closing_report(self.folder, self._metrics, self.result, self._workers)


@contextmanager
def track(
    game: GameLike,
    *,
    out: str | Path | None = None,
    algo: str = "own",
    seed: int | None = None,
    against: Any = None,
    deals: int | None = None,
    validation_deals: int | None = None,
    workers: int | None = None,
    report: bool = True,
    tensorboard: bool = False,
    on_metrics: OnMetrics | None = None,
    **rules: Any,
) -> Iterator[TrackedRun]:
    """Give a training loop of your own a run folder, curves and a comparison with the tips.

    Call `run.log(steps, policy, **metrics)` now and then. A policy is a function of
    (observations, masks), as `BatchPolicy` takes, or a Stable-Baselines3 model. Each one logged is
    validated, and its score returned. Leave it out to log only numbers. When the block ends, the
    last one is played on test deals. Saving your weights is up to you.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        out: The run folder; by default the first free runs/GAME-N.
        algo: What a report calls your algorithm.
        seed: Your loop's seed, for the record.
        against: The fixed opponents that you train against. Leave it out for self-play.
        deals: How many test deals the final comparison plays.
        validation_deals: How many each validation plays; by default as many as in `train`.
        workers: How many threads play the built-in agents.
        report: Whether to end by writing the run's report.html.
        tensorboard: Also log to the run's tensorboard folder.
        on_metrics: Called with each row that is logged, as a dict without its empty cells.
        rules: Options to change, such as wrap=True.

    Returns:
        For `with`, a run that has `log`, its `folder`, and at the end its `result`.

    Example:
        with pyragym.track("tripeaks", deals=100, validation_deals=100, report=False) as run:
            run.log(1000, lambda observations, masks: masks.argmax(axis=1), loss=0.5)
        print(run.result)
    """
    game = make_game(game, **rules)
    opponents = [] if against is None else make_opponents(against, game)
    usual = default_settings(game, self_play=against is None)
    wanted = usual.validation_deals if validation_deals is None else validation_deals
    validation_deals = len(suite_deals(game, "validation", wanted))
    test_deals, workers = len(suite_deals(game, "test", deals)), count_workers(workers)
    config = RunConfig(
        game=game.preset,
        options=game.options,
        purpose=TRACK,
        algo=str(algo),
        network="own",
        against=[opponent.name for opponent in opponents],
        seed=None if seed is None else whole_number("seed", seed, 0),
        settings={"pool": usual.pool, "validation_deals": validation_deals},
    )
    validation = Validation(game, opponents, usual.pool)
    listeners = Listeners(on_metrics, tensorboard)
    with claim_folder(out, game.label, resume=False) as folder, ExitStack() as stack:
        write_config(folder, config)
        listeners.open(folder, stack)
        run = TrackedRun(folder, validation, validation_deals, workers, listeners)
        try:
            yield run
        finally:
            run._close()
        run._test(test_deals, report)


def _number(name: str, value: Any, steps: int) -> float | None:
    """None leaves the cell empty."""
    if name in _OWN_COLUMNS or not _METRIC_NAME.fullmatch(name):
        raise UserError(
            f"{name!r:.60} cannot name a metric: use letters, digits and _ . / -, "
            f"and neither {' nor '.join(_OWN_COLUMNS)}"
        )
    if value is None:
        return None
    array = as_array(name, value)
    if array.size != 1 or array.dtype.kind not in "biuf":
        raise UserError(f"the metric {name} must be one number, not {value!r:.60}")
    number = float(array.item())
    if "loss" in name and not math.isfinite(number):
        raise UserError(f"training diverged after {steps:,} steps: {name} is {number}")
    return number if math.isfinite(number) else None
