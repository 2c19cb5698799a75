"""Each player's result in a match. It keeps only running sums, however many deals there are."""

from dataclasses import dataclass, field
from typing import cast

from pyragym.envs.core.family import Counts
from pyragym.eval import statistics
from pyragym.eval.matches.match import Chunk, Match, add_counts
from pyragym.eval.results import AgentRow, Conduct, Standing
from pyragym.eval.statistics import Estimate, Moments


@dataclass
class _Tally:
    payoffs: Moments = field(default_factory=Moments)
    differences: Moments = field(default_factory=Moments)  # from the baseline, deal by deal
    counts: Counts = field(default_factory=dict)


class Summary:
    def __init__(self, match: Match, names: list[str], baseline: int) -> None:
        self._match, self._names, self._baseline = match, names, baseline
        self._tallies = [_Tally() for _ in match.players]

    @property
    def deals_done(self) -> int:
        return self._tallies[0].payoffs.count

    def add(self, chunk: Chunk) -> None:
        for tally, outcome in zip(self._tallies, chunk.outcomes, strict=True):
            tally.payoffs.add(outcome.payoffs)
            tally.differences.add(outcome.payoffs - chunk.outcomes[self._baseline].payoffs)
            tally.counts = add_counts(tally.counts, outcome.counts)

    def row(self, player: int) -> AgentRow:
        game, tally = self._match.game, self._tallies[player]
        measure, counts = statistics.measure_of(game), tally.counts
        gap = Estimate(0.0, 0.0, 0.0)
        if player != self._baseline:
            gap = measure.difference(tally.differences, statistics.CONFIDENCE)
        standing = Standing(
            agent=self._names[player],
            **measure.mean(tally.payoffs).as_json(),
            **statistics.as_difference(gap),
        )
        conduct = Conduct(
            illegal_moves=counts["illegal_moves"],
            seconds_per_game=counts["seconds"] / counts["games"],
            ceiling=self._match.players[player].sees_every_card,
        )
        if conduct["ceiling"]:
            conduct["undecided"] = counts.get("undecided", 0)
        if "turns" in counts:
            conduct["left_to_tips"] = counts["turns_left_to_tips"] / max(counts["turns"], 1)
        scorecard = game.family.scorecard.summarise(game.family, game.options, counts)
        return cast(AgentRow, {**standing, **scorecard, **conduct})
