"""One agent on one task with one seed, and keeping its outcome so that a kill loses little."""

import contextlib
from dataclasses import dataclass

from pyragym.agents.core.agent import Agent
from pyragym.agents.provenance import VERSION
from pyragym.envs.ledger import Ledger, Question
from pyragym.eval import statistics
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.eval.benchmark import suite
from pyragym.eval.benchmark.suite import NASH_CONV, Task
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.progress import CountDone

FILE = "trials.jsonl"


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

    @property
    def question(self) -> Question:
        """All that the outcome depends on, so that an outdated one is not found."""
        setup = {"versions": [suite.VERSION, VERSION], "task": self.task.name, "seed": self.seed}
        return setup | {"deals": self.deals, "agent": [self.agent.name, self.fingerprint]}

    def outcome_in(self, kept: Ledger) -> Outcome | None:
        """None if this very agent has left none, or if its line is damaged."""
        with contextlib.suppress(TypeError):
            outcome = Outcome(**kept.reply_to(self.question))
            if self.fingerprint and self.task.could_score(outcome.raw, outcome.error):
                return outcome
        return None
