"""What a report shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyragym.envs.games import Game
from pyragym.eval.statistics import Estimate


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
    tips_score: float | None  # the same score for `tips`
    ceiling: Estimate | None  # the most that any player can score
    ladder: Mapping[str, Any]  # an evaluation
    tips: Mapping[str, Any] | None  # a study of the tips

    @property
    def scale(self) -> int:
        return 100 if self.game.is_solitaire else 1

    @property
    def rungs(self) -> list[Mapping[str, Any]]:
        return sorted(self.ladder["agents"], key=lambda row: -row["mean"])

    @property
    def learners(self) -> list[Mapping[str, Any]]:
        names = {curve.name for curve in self.curves}
        return [row for row in self.ladder["agents"] if row["agent"] in names]
