"""A trial: one seed's agent on one task."""

import contextlib
from dataclasses import dataclass, field

import numpy as np

from pyragym.agents.core.agent import Agent, checked_decision
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.provenance import VERSION
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.games import Game
from pyragym.envs.ledger import Ledger, Question
from pyragym.eval import statistics
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.eval.analysis.positions import GRADES, Position
from pyragym.eval.benchmark.suite import NASH_CONV, REGRET, Suite, Task
from pyragym.eval.matches.evaluation import Summary
from pyragym.eval.matches.match import Match, play
from pyragym.eval.matches.play import deal_keys
from pyragym.eval.results import Progress, no_progress


@dataclass(frozen=True)
class Outcome:
    raw: float
    error: float = 0.0  # its standard error, from the luck of the deals
    illegal_moves: int = 0
    grades: list[float] = field(default_factory=list)  # the score on the positions of each


@dataclass(frozen=True)
class Trial:
    suite: Suite
    task: Task
    seed: int
    quick: bool
    agent: Agent
    fingerprint: str | None

    def play(self, workers: int | None, progress: Progress = no_progress) -> Outcome:
        if self.task.measure == NASH_CONV:
            found = exploitability(
                self.task.game, self.agent, self.seed, lambda share, _: progress(share, self.label)
            )
            return Outcome(found.nash_conv)
        if self.task.measure == REGRET:
            positions = self.task.positions[: self.task.count_deals(self.quick)]
            return answer_positions(self.agent, self.task.game, positions, self.seed)
        return self._play_deals(workers, progress)

    def _play_deals(self, workers: int | None, progress: Progress) -> Outcome:
        """The ends of the scale share the luck of the deals, but only if all are played."""
        task, deals = self.task, self.task.deals[: self.task.count_deals(self.quick)]
        players = (
            [self.agent] if self.quick else [self.agent, make_agent(task.paired_with, task.game)]
        )
        match = Match(task.game, players, task.opponents(), self.suite.name, deals, self.seed)
        summary = Summary(match, [player.name for player in players], len(players) - 1)
        for chunk in play(match, workers):
            summary.add(chunk)
            progress(summary.deals_done / len(deals), self.label)
        row, of = summary.row(0), "" if self.quick else "difference_"
        error = statistics.standard_error(row[f"{of}low"], row[f"{of}high"])
        return Outcome(row["mean"], error, row["illegal_moves"])

    @property
    def label(self) -> str:
        return f"{self.task.name}, seed {self.seed}"

    @property
    def question(self) -> Question:
        """All that the outcome depends on, so that an outdated one is not found."""
        setup = {"versions": [self.suite.version, VERSION], "suite": self.suite.name}
        trial = {"task": self.task.name, "seed": self.seed, "quick": self.quick}
        return {**setup, **trial, "agent": [self.agent.name, self.fingerprint]}

    def outcome_in(self, kept: Ledger) -> Outcome | None:
        """None if this very agent has left none, or if its line is damaged."""
        with contextlib.suppress(TypeError):
            outcome = Outcome(**kept.reply_to(self.question))
            if self.fingerprint and self.task.could_score(outcome.raw, outcome.error):
                return outcome
        return None


def answer_positions(agent: Agent, game: Game, positions: list[Position], seed: int) -> Outcome:
    """The mean regret. An answer that is no legal move costs as much as the worst one."""
    histories = [position.history(game) for position in positions]
    keys = deal_keys(game, np.array([position.deal for position in positions]), seed)[:, 0]
    chances = _last_decisions(agent, game, histories, keys)
    regrets, of_random, illegal = np.zeros((3, len(positions)))
    for row, position in enumerate(positions):
        costs = max(position.values) - np.array(position.values)
        legal = chances[row, game.masks(histories[row][-1])[0]]
        of_random[row], illegal[row] = costs.mean(), max(1 - legal.sum(), 0)
        regrets[row] = legal @ costs + illegal[row] * costs.max()
    # The score is a ratio of two means, whose error is that of what the ratio leaves over.
    left_over = regrets - of_random * regrets.mean() / of_random.mean()
    error = left_over.std(ddof=1) / np.sqrt(len(positions))
    of_grades = np.array([[each.grade == grade for each in positions] for grade in GRADES])
    grades = 1 - (of_grades @ regrets) / (of_grades @ of_random)
    return Outcome(float(regrets.mean()), float(error), round(illegal.sum()), grades.tolist())


def _last_decisions(agent: Agent, game: Game, histories: list[list[States]], keys: Array) -> Array:
    """Its chance of each action in each last state. An agent that remembers sees its past first."""
    memory = agent.initial_memory(len(histories))
    try:
        for row, (*past, now) in enumerate(histories if agent.remembers else ()):
            own = slice(row, row + 1)
            for views in (game.views(state) for state in past if state["seat"] == now["seat"]):
                memory[own] = checked_decision(agent, views, keys[own], memory[own]).memory
        states = [history[-1] for history in histories]
        views = game.views(np.concatenate(states, dtype=states[0].dtype))
        return checked_decision(agent, views, keys, memory).probabilities
    except AgentFailure as failure:
        raise failure.located(game, views) from failure.__cause__
