"""How a run's policy is judged: on validation deals as it learns, and on test deals at the end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.family import LATEST, SNAPSHOT
from pyragym.agents.families import baseline_name
from pyragym.envs.games import Game
from pyragym.eval.analysis.nash_conv import exploitability, is_exactly_solvable
from pyragym.eval.matches.evaluation import Evaluation, evaluate
from pyragym.eval.statistics import measure_of


class Validation(NamedTuple):
    """Its score is the worst mean payoff at its tables, or in a small game minus NashConv."""

    game: Game
    opponents: Sequence[Any] = ()  # one for each other seat, if they stay the same throughout
    pool: Sequence[str] = ()  # of self-play

    @property
    def tables(self) -> list[Any]:
        """The opponents at each, as `evaluate` takes them."""
        if self.opponents or self.game.players == 1:
            return [list(self.opponents) or None]
        return list(sorted(set(self.pool) - {LATEST, SNAPSHOT}) or [baseline_name(self.game)])

    @property
    def is_exact(self) -> bool:
        return is_exactly_solvable(self.game) and not self.opponents

    @property
    def name(self) -> str:
        if self.is_exact:
            return "negative of NashConv"
        return measure_of(self.game).name if len(self.tables) == 1 else "worst payoff"

    def score(self, agent: Agent, deals: int, workers: int | None) -> float:
        """Higher is better."""
        if self.is_exact:
            return -exploitability(self.game, agent).nash_conv
        setup: dict[str, Any] = {"baseline": agent, "suite": "validation", "workers": workers}
        results = (evaluate(self.game, [agent], deals, against=t, **setup) for t in self.tables)
        return min(float(result["baseline"]["mean"]) for result in results)

    def show(self, score: float) -> str:
        if self.is_exact:
            return f"NashConv {-score:.3f}"
        return format(score, measure_of(self.game).style)

    def test(
        self, agent: Agent, deals: int, workers: int | None, baseline: Any = None
    ) -> Evaluation:
        """The final comparison, on test deals, with the agent in the last row."""
        game, baseline = self.game, baseline or baseline_name(self.game)
        rivals = ["random", "greedy"] if game.is_solitaire else []
        agents = [*dict.fromkeys([*rivals, baseline]), agent]
        result = evaluate(
            game, agents, deals, against=self.opponents or None, baseline=baseline, workers=workers
        )
        if self.is_exact:
            result["agents"][-1]["nash_conv"] = exploitability(game, agent).nash_conv
        return result
