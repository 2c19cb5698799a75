"""Each player's result in a match. It keeps only running sums, however many deals there are."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyragym.agents.text.agent import USAGE
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.family import Counts
from pyragym.eval import statistics
from pyragym.eval.matches.deals import numbers_of
from pyragym.eval.matches.match import Chunk, Match, add_counts
from pyragym.eval.results import Json
from pyragym.eval.statistics import Estimate, Moments


@dataclass
class _Tally:
    payoffs: Moments = field(default_factory=Moments)
    differences: Moments = field(default_factory=Moments)  # from the baseline, deal by deal

    def add(self, payoffs: Array, of_baseline: Array) -> None:
        self.payoffs.add(payoffs)
        self.differences.add(payoffs - of_baseline)


class Summary:
    def __init__(self, match: Match, names: list[str], baseline: int) -> None:
        self._match, self._names, self._baseline = match, names, baseline
        self._tallies = [_Tally() for _ in match.players]
        self._by_level = [defaultdict[int, _Tally](_Tally) for _ in match.players]
        self._counts = [Counts() for _ in match.players]

    @property
    def deals_done(self) -> int:
        return self._tallies[0].payoffs.count

    def add(self, chunk: Chunk) -> None:
        of_baseline, levels = chunk.outcomes[self._baseline].payoffs, self._rows_by_level(chunk)
        for player, (payoffs, counts, _) in enumerate(chunk.outcomes):
            self._tallies[player].add(payoffs, of_baseline)
            self._counts[player] = add_counts(self._counts[player], counts)
            for level, rows in levels.items():
                self._by_level[player][level].add(payoffs[rows], of_baseline[rows])

    def _rows_by_level(self, chunk: Chunk) -> dict[int, Array]:
        if not (names := self._match.game.level_names):
            return {}
        levels = numbers_of(chunk.deals) % len(names)
        return {level: np.flatnonzero(levels == level) for level in np.unique(levels).tolist()}

    def _estimates(self, player: int, tally: _Tally) -> dict[str, Any]:
        measure, gap = statistics.measure_of(self._match.game), Estimate(0.0, 0.0, 0.0)
        if player != self._baseline:
            gap = measure.difference(tally.differences, statistics.CONFIDENCE)
        return {**measure.mean(tally.payoffs).as_json(), **statistics.as_difference(gap)}

    def row(self, player: int) -> Json:
        game, counts = self._match.game, self._counts[player]
        standing = {"agent": self._names[player], **self._estimates(player, self._tallies[player])}
        conduct = {
            "illegal_moves": counts["illegal_moves"],
            "seconds_per_game": counts["seconds"] / counts["games"],
            "ceiling": self._match.players[player].sees_every_card,
        }
        if conduct["ceiling"]:
            conduct["undecided"] = counts.get("undecided", 0)
        if "turns" in counts:
            conduct["left_to_tips"] = counts["turns_left_to_tips"] / max(counts["turns"], 1)
        usage = dict(zip(USAGE, map(int, counts.get("usage", ())), strict=False))
        scorecard = game.family.scorecard.summarise(game.family, game.options, counts)
        row: Json = {**standing, **scorecard, **conduct, **usage}
        if game.level_names:
            row["levels"] = [
                {"level": game.level_names[level], "deals": tally.payoffs.count}
                | self._estimates(player, tally)
                for level, tally in sorted(self._by_level[player].items())
            ]
        return row
