"""The training loop: updates, validation, metrics and checkpoints."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pyragym.agents.neural.network import Network
from pyragym.agents.neural.weights import network_agent, save_network
from pyragym.envs.errors import UserError
from pyragym.envs.signals import HANGUP, on_stop_signal
from pyragym.eval.results import Progress
from pyragym.train.learners import Learner
from pyragym.train.runs import checkpoint
from pyragym.train.runs.config import Budget, RunConfig
from pyragym.train.runs.folder import command_line, unless_held_open, write_metrics
from pyragym.train.runs.listeners import OnMetrics
from pyragym.train.validation import Validation

CHECKPOINT_SECONDS = 10.0
_METRICS_ROWS = 100  # about this many a run
_MOST_HALVINGS = 5
_WRITTEN_LATER = "The checkpoint has it all, for the next save or --resume to write"


class Loop:
    """Its attributes change only between updates, and each checkpoint holds them all."""

    def __init__(
        self,
        config: RunConfig,
        learner: Learner,
        validation: Validation,
        workers: int,
        folder: Path,
    ) -> None:
        self.config, self.learner, self.validation = config, learner, validation
        self.workers, self.folder = workers, folder
        self.game, self.settings = config.make_game(), config.make_settings()
        self.budget = Budget(config.minutes, config.steps, self.settings.minutes)
        self.command = command_line()
        self.metrics: list[dict[str, Any]] = []
        self.best: tuple[Network, int, float] | None = None  # with its steps and its score
        self.last_score: float | None = None  # of the latest weights, if they were validated
        self._seconds = 0.0

    def restore(self) -> None:
        saved, path = checkpoint.load_checkpoint(self.folder), self.folder / checkpoint.NAME
        try:
            if tuple(saved["run"]) != self._identity():
                raise ValueError(f"it is from the run {saved['run']}")
            self.learner.restore(saved["learner"])
            self.command, self.metrics = saved["command"], saved["metrics"]
            self._seconds, self.last_score = saved["seconds"], saved["last_score"]
            if saved["best"]:
                tensors, steps, score = saved["best"]
                self.best = self.learner.network().with_tensors(tensors), steps, score
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            cause = " ".join(str(error).split())
            raise UserError(f"{path} does not match the config.json beside it: {cause}") from error

    @property
    def kept(self) -> Network:
        return self.best[0] if self.best else self.learner.network()

    def run(self, progress: Progress, on_metrics: OnMetrics) -> None:
        budget, learner = self.budget, self.learner
        budget.start_clock(self._seconds)
        used = budget.used(learner.steps, self._seconds)
        if self.config.init and learner.steps == 0 and self.settings.validations:
            self._validate()  # so that the run keeps nothing worse than it started from
        with _interrupts_deferred() as is_interrupted:
            self._save()
            while used < 1:
                self._update(used)
                self._seconds = budget.seconds
                before, used = used, budget.used(learner.steps, self._seconds)
                rows_before = len(self.metrics)
                self._take_stock(before, used)
                show = self.validation.show
                status = f", best on validation {show(self.best[2])}" if self.best else ""
                try:
                    for row in self.metrics[rows_before:]:
                        on_metrics(row)
                    progress(used, f"{learner.steps:,} steps{status}")
                    if is_interrupted():
                        raise KeyboardInterrupt
                except KeyboardInterrupt as interrupt:
                    self._save()
                    raise KeyboardInterrupt(
                        f"the weights so far are in {self.folder}; add --resume to go on"
                    ) from interrupt
                except Exception:  # a logger that fails must not cost the work since the last save
                    self._save()
                    raise

    def _update(self, used: float) -> None:
        try:
            self.learner.update(used)
            tensors = self.learner.network().tensors.values()
            if not all(np.isfinite(tensor).all() for tensor in tensors):
                raise FloatingPointError("the weights are no longer finite")
        except FloatingPointError as error:
            raise UserError(
                f"training diverged after {self.learner.steps:,} steps: {error}; "
                f"try a learning_rate below {self.settings.learning_rate:g}"
            ) from error

    def _take_stock(self, before: float, used: float) -> None:
        def has_passed_one_of(marks: int) -> bool:
            return int(used * marks) > int(before * marks)

        settings, learner, self.last_score = self.settings, self.learner, None
        if has_passed_one_of(settings.validations) or self._is_early_mark(before, used):
            self._validate()
        if self.last_score is not None or has_passed_one_of(_METRICS_ROWS) or not self.metrics:
            clock = {"steps": learner.steps, "seconds": round(self.budget.seconds, 1)}
            self.metrics.append(clock | learner.metrics() | {"validation": self.last_score})
        is_due = used >= 1 or time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS
        if self.last_score is not None or is_due:
            self._save()

    def _is_early_mark(self, before: float, used: float) -> bool:
        """Most learning comes before the first validation, so some more halve the time to it."""
        count = self.settings.validations
        halvings = range(1, min(count, _MOST_HALVINGS + 1))
        return any(before < 0.5**times / count <= used for times in halvings)

    def _validate(self) -> None:
        network = self.learner.network()
        agent = network_agent("candidate", self.validation.game, network)
        self.last_score = self.validation.score(agent, self.settings.validation_deals, self.workers)
        keeps_last = self.settings.keep == "last"
        if keeps_last or self.best is None or self.last_score >= self.best[2]:
            self.best = network, self.learner.steps, self.last_score

    def _identity(self) -> tuple[str, str, int]:
        return str(self.game), self.config.algo, self.config.seed or 0

    def _save(self) -> None:
        """The checkpoint comes first: every other file can be written again from it."""
        latest = self.learner.network(), self.learner.steps, self.last_score
        saved: checkpoint.Checkpoint = {
            "run": self._identity(),
            "command": self.command,
            "seconds": self._seconds,
            "metrics": self.metrics,
            "last_score": self.last_score,
            "best": self.best and (self.best[0].tensors, *self.best[1:]),
            "learner": self.learner.state(),
        }
        game, all_sizes = self.game, self.settings.all_table_sizes
        try:
            checkpoint.save_checkpoint(self.folder, saved)
            for name, (network, steps, score) in (("last", latest), ("best", self.best or latest)):
                training = {"algo": self.config.algo, "command": self.command, "steps": steps}
                training["validation"] = score
                with unless_held_open(_WRITTEN_LATER):
                    save_network(self.folder / name, network, game, training, all_sizes)
            with unless_held_open(_WRITTEN_LATER):
                write_metrics(self.folder, self.metrics)
        except OSError as error:
            is_held = isinstance(error, PermissionError)
            remedy = "close any program that has that file open" if is_held else "make room"
            raise OSError(
                f"cannot write {error.filename}: {error.strerror}. The last checkpoint is intact; "
                f"{remedy}, and add --resume"
            ) from error
        self._saved_at = time.monotonic()


@contextmanager
def _interrupts_deferred() -> Iterator[Callable[[], bool]]:
    """A signal to stop waits for the end of an update, when all is in step. A second does not."""
    received: list[int] = []

    def note(number: int) -> None:
        if received and number != HANGUP:  # both a terminal and its shell send that one
            raise KeyboardInterrupt("the last checkpoint is intact; add --resume to go on")
        received.append(number)

    with on_stop_signal(note):
        yield lambda: bool(received)
