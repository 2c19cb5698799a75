"""Agents on the same deals, each with an interval and a paired difference from a baseline."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from pyragym.agents.families import baseline_name
from pyragym.agents.registry import as_list, make_agents, make_opponents
from pyragym.agents.text.agent import USAGE
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.family import Counts
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import GameLike, make_game
from pyragym.eval import statistics
from pyragym.eval.blocks import Block
from pyragym.eval.matches.deals import choose_deals, numbers_of
from pyragym.eval.matches.match import Chunk, Match, add_counts, play
from pyragym.eval.matches.records import (
    DealTable,
    Recorder,
    check_csv_file,
    summary_rows,
    write_csv,
)
from pyragym.eval.matches.table import evaluation_blocks
from pyragym.eval.results import CountDone, Json, Result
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


class Evaluation(Result):
    """The JSON of `pyragym eval`, which prints as its table."""

    def blocks(self) -> list[Block]:
        return evaluation_blocks(self)

    def to_csv(self, file: str | Path) -> None:
        """Write a row for each agent, to standard output if `file` is "-"."""
        game = make_game(self["game"], **self["options"])
        write_csv(check_csv_file(file), summary_rows(self, game))


def evaluate(
    game: GameLike,
    agents: Any,
    deals: int | None = None,
    *,
    against: Any = None,
    baseline: Any = None,
    suite: str = "test",
    seed: int = 0,
    workers: int | None = None,
    progress: CountDone | None = None,
    record: str | Path | None = None,
    only_differing: bool = False,
    per_deal: str | Path | TextIO | None = None,
    ray: str | None = None,
    deal: Any = None,
    decks: Any = None,
    on_payoffs: Callable[[Array], None] | None = None,
    **rules: Any,
) -> Evaluation:
    """Play agents on the same deals, and compare each with a baseline.

    Apart from the times, the result depends on the arguments alone. In the drinking game an agent
    plays each deal from every seat.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        agents: An agent, a list, or a dict by label. Each is anything that `make_agent` takes.
        deals: How many, from the start of the suite. The default suits the game.
        against: Who sits in the other seats: one agent for them all (by default "tips"), or a list.
        baseline: The agent, or the label, from which differences are measured. By default "tips",
            or in a game without tips "greedy" or "random".
        suite: "test" or "winnable"; or for tuning, "validation" or "winnable-validation".
        seed: Seeds the agents' own random choices.
        workers: How many work at once; by default one a core. No result depends on it.
        progress: Called now and then with the deals done, and the deals in all.
        record: A file that gains a replay of each game.
        only_differing: Record only the deals on which the agents' results differ.
        per_deal: A CSV file, or an open stream, for a row a deal, with each agent's payoff.
        ray: The address of a Ray cluster to run on.
        deal: In place of a suite: a deal's number, "pysol:N", a range such as "5-9" with both its
            ends, or a list of these.
        decks: In place of a suite: a file of decks, or a list of them as text.
        on_payoffs: Called in turn with the payoffs of each batch of deals, as [agent, deal].
        rules: Options to change, such as wrap=True.

    Returns:
        The JSON of `pyragym eval` as a dict, which prints as its table.

    Example:
        result = pyragym.evaluate("tripeaks", ["greedy", "best"], deals=200)
        print(result)
        print(result["agents"][1]["difference"])
    """
    game = make_game(game, **rules)
    given, labels = split_labels(agents)
    baseline = baseline_name(game) if baseline is None else baseline
    baseline_index = find_baseline(baseline, given, labels)
    players = make_agents(given if baseline_index < len(given) else [*given, baseline], game)
    names = [*labels, *(player.name for player in players[len(labels) :])]
    opponents = make_opponents(against, game)
    match = Match(
        game,
        players,
        opponents,
        *choose_deals(game, [*players, *opponents], suite, deals, deal, decks),
        seed=whole_number("seed", seed, 0),
        keep_moves=record is not None,
    )

    summary, files = Summary(match, names, baseline_index), list[Recorder | DealTable]()
    if record is not None:
        # One agent alone can differ only from the baseline.
        recorded = names if only_differing and len(given) == 1 else names[: len(given)]
        files.append(Recorder(record, match, recorded, only_differing))
    elif only_differing:
        raise UserError("keeping only the deals that differ needs a file to record them in")

    with contextlib.ExitStack() as stack:
        if per_deal is not None:
            files.append(DealTable(per_deal, game, names, stack))
        for chunk in play(match, workers, ray):
            for consumer in (summary, *files):
                consumer.add(chunk)
            if on_payoffs:
                on_payoffs(chunk.payoffs[: len(given)])
            if progress:
                progress(summary.deals_done, len(match.deals))

    rows = [summary.row(index) for index in range(len(players))]
    setup = match.describe(names)  # after play, as a fingerprint can advance an agent's generator
    return Evaluation(**setup, baseline=rows[baseline_index], agents=rows[: len(given)])


def split_labels(agents: Any) -> tuple[list[Any], list[str]]:
    """The agents, and their labels if they come as a dict."""
    is_labelled = isinstance(agents, Mapping)
    given = list(agents.values()) if is_labelled else as_list(agents)
    if not given:
        raise UserError("name at least one agent, such as 'tips'")
    return given, list(map(str, agents)) if is_labelled else []


def find_baseline(baseline: Any, agents: list[Any], labels: list[str]) -> int:
    """Its place among the agents, or else the place after them."""
    return labels.index(baseline) if baseline in labels else [*agents, baseline].index(baseline)
