"""Agents on the same deals, each with an interval and a paired difference from a baseline."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents import make_agent
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game, make_game
from pyragym.envs.jit import Array
from pyragym.envs.policy import Policy
from pyragym.envs.seating import name_of
from pyragym.eval import statistics
from pyragym.eval.matches import Deals, chunks, map_in_order, play_deals
from pyragym.eval.statistics import Estimate, Moments
from pyragym.eval.table import format_evaluation
from pyragym.seeds import SUITES

# At a win rate of 1%, Pyramid's count gives an interval of about 0.04 points either way.
DEFAULT_DEALS = {"pyramid": 300_000, "tripeaks": 100_000}

Progress = Callable[[int, int], None]  # (deals done, deals in all)


class Evaluation(dict[str, Any]):
    """The JSON of `pyragym eval`, which prints as its table."""

    def __str__(self) -> str:
        return format_evaluation(self)


class _Outcome(NamedTuple):
    payoffs: Array  # one a deal
    counts: dict[str, Any]  # totals over those deals


@dataclass
class _Record:
    payoffs: Moments = field(default_factory=Moments)
    differences: Moments = field(default_factory=Moments)
    counts: Counter[str] = field(default_factory=Counter)


def evaluate(
    game: str | Game,
    agents: Any,
    deals: int | None = None,
    *,
    baseline: Any = "tips",
    suite: str = "test",
    seed: int = 0,
    workers: int | None = None,
    rules: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Play every agent on the first `deals` deals of a suite.

    An agent is anything that `make_agent` takes. Apart from the times, the result depends on the
    arguments alone, and not on `workers`.
    """
    game = make_game(game, **(rules or {}))
    numbers = suite_deals(game, suite, deals)
    seed = whole_number("seed", seed, 0)
    given = list(agents) if isinstance(agents, list | tuple) else [agents]
    if not given:
        raise UserError("name at least one agent, such as 'tips'")
    entrants = given if baseline in given else [*given, baseline]
    players = [make_agent(entrant, game) for entrant in entrants]
    baseline_index = entrants.index(baseline)

    def play(chunk: Deals) -> list[_Outcome]:
        return [_play(game, player, chunk, seed) for player in players]

    records = [_Record() for _ in players]
    for outcomes in map_in_order(play, chunks(numbers), count_workers(workers, players)):
        for record, outcome in zip(records, outcomes, strict=True):
            record.payoffs.add(outcome.payoffs)
            record.differences.add(outcome.payoffs - outcomes[baseline_index].payoffs)
            record.counts.update(outcome.counts)
        if progress:
            progress(records[0].payoffs.count, len(numbers))

    rows = [
        _summarise(name_of(player), record, index == baseline_index)
        for index, (player, record) in enumerate(zip(players, records, strict=True))
    ]
    return Evaluation(
        game=game.preset,
        options=dict(game.options),
        suite=suite,
        deals=len(numbers),
        seed=seed,
        confidence=statistics.CONFIDENCE,
        baseline=rows[baseline_index],
        agents=rows[: len(given)],
    )


def suite_deals(game: Game, suite: str, deals: int | None) -> range:
    numbers = SUITES[one_of("suite", suite, SUITES)]
    if deals is None:
        deals = DEFAULT_DEALS[game.family.name]
    return numbers[: whole_number("deals", deals, 1, len(numbers))]


def count_workers(workers: int | None, players: Sequence[Policy]) -> int:
    wanted = (os.cpu_count() or 1) if workers is None else whole_number("workers", workers, 1, 1024)
    return wanted if all(getattr(player, "thread_safe", False) for player in players) else 1


def _play(game: Game, player: Policy, deals: Deals, seed: int) -> _Outcome:
    played = play_deals(game, [player], deals, seed)
    counts: dict[str, Any] = {
        key: int(values.sum()) for key, values in game.family.endings(played.states).items()
    }
    counts["illegal_moves"] = int(np.count_nonzero(played.states["forfeited"]))
    counts["seconds"] = played.seconds
    return _Outcome(played.payoffs[:, 0], counts)


def _summarise(name: str, record: _Record, is_baseline: bool) -> dict[str, Any]:
    difference = statistics.win_rate_difference(record.differences)
    if is_baseline:
        difference = Estimate(0.0, 0.0, 0.0)
    deals, counts = record.payoffs.count, record.counts
    return {
        "agent": name,
        **statistics.win_rate(record.payoffs)._asdict(),
        "difference": difference.mean,
        "difference_low": difference.low,
        "difference_high": difference.high,
        "within_noise": difference.low <= 0 <= difference.high,
        "wins": counts["is_success"],
        **{key: counts[key] / deals for key in ("cards_left", "longest_run") if key in counts},
        "illegal_moves": counts["illegal_moves"],
        "seconds_per_game": counts["seconds"] / deals,
    }
