"""One agent on one task with one seed, and keeping its outcome so that a kill loses little."""

import contextlib
import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from pyragym.agents.core.agent import Agent
from pyragym.agents.provenance import VERSION
from pyragym.envs.errors import UserError
from pyragym.envs.stored import read_json, write_json
from pyragym.eval import statistics
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.eval.benchmark import suite
from pyragym.eval.benchmark.suite import NASH_CONV, Task
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.progress import CountDone

FORMAT_VERSION = 1
FOLDER = "trials"


@dataclass(frozen=True)
class Outcome:
    raw: float
    error: float
    illegal_moves: int


@dataclass(frozen=True)
class Trial:
    task: Task
    seed: int
    deals: int
    agent: Agent
    fingerprint: str | None

    def play(self, workers: int | None, progress: CountDone | None = None) -> Outcome:
        """The error is that of the paired difference from the agent at 0, as the score is."""
        task = self.task
        if task.measure == NASH_CONV:
            return Outcome(exploitability(task.game, self.agent, self.seed).nash_conv, 0.0, 0)
        (row,) = evaluate(
            task.game,
            self.agent,
            self.deals,
            against=task.against,
            baseline=task.zero.name,
            seed=self.seed,
            workers=workers,
            progress=progress,
        )["agents"]
        error = statistics.standard_error(row["difference_low"], row["difference_high"])
        return Outcome(row["mean"], error, row["illegal_moves"])

    def keep_outcome(self, folder: Path, outcome: Outcome) -> None:
        (folder / FOLDER).mkdir(exist_ok=True)
        write_json(self._file_in(folder), {"format_version": FORMAT_VERSION, **asdict(outcome)})

    def was_played_in(self, folder: Path) -> bool:
        return self.fingerprint is not None and self._file_in(folder).exists()

    def kept_outcome(self, folder: Path) -> Outcome | None:
        """None if this very agent has left none, or if the file is damaged."""
        with contextlib.suppress(UserError):
            outcome = read_json(self._file_in(folder), Outcome, FORMAT_VERSION)
            if self.was_played_in(folder) and self.task.could_score(outcome.raw, outcome.error):
                return outcome
        return None

    def _file_in(self, folder: Path) -> Path:
        """It is named for all that the outcome depends on, so that an outdated one is not found."""
        inputs = [suite.VERSION, VERSION, self.deals, self.agent.name, self.fingerprint]
        digest = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]
        return folder / FOLDER / f"{self.task.name}-{self.seed}-{digest}.json"
