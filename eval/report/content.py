"""What a report shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyragym.agents.core.family import Habits
from pyragym.agents.families import agents_for
from pyragym.envs.games import Game
from pyragym.eval.results import Json
from pyragym.eval.statistics import Estimate, Measure, measure_of


class Curve(NamedTuple):
    name: str
    facts: Mapping[str, str]  # about the run, for its row of a table
    metrics: Sequence[Mapping[str, float]]


@dataclass(frozen=True)
class Section:
    """Runs of one game that were validated alike."""

    game: Game
    curves: Sequence[Curve]
    score_name: str  # what the validation score is
    fair_scores: Mapping[str, float]  # the same score for some built-in players
    ceiling: Estimate | None  # the share of the deals that can be won
    comparison: Json  # of the runs and the named players
    tips: Json | None
    notes: Sequence[str] = ()  # on the comparison

    @property
    def measure(self) -> Measure:
        return measure_of(self.game)

    @property
    def habits(self) -> Habits | None:
        return agents_for(self.game).analysis.habits(self.game)

    @property
    def training_metrics(self) -> list[str]:
        names = dict.fromkeys(
            name for curve in self.curves for row in curve.metrics for name in row
        )
        return [name for name in names if name not in ("steps", "seconds", "validation")]

    @property
    def ranked(self) -> list[Json]:
        return sorted(self.comparison["agents"], key=lambda row: -row["mean"])

    @property
    def learners(self) -> list[Json]:
        names = {curve.name for curve in self.curves}
        return [row for row in self.comparison["agents"] if row["agent"] in names]
