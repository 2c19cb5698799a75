"""Agents on the same deals, each with an interval and a paired difference from a baseline."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyragym.agents.plans import Clairvoyant
from pyragym.agents.registry import as_list, make_agents, make_opponents
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game, make_game
from pyragym.envs.policy import Policy, name_of
from pyragym.eval import statistics
from pyragym.eval.matches import Deals, chunks, map_in_order
from pyragym.eval.scorecards import Counts, Outcome, add_counts, describe_counts, play_every_seat
from pyragym.eval.statistics import Estimate, Moments
from pyragym.eval.table import format_evaluation
from pyragym.seeds import SUITES

# At a win rate of 1%, Pyramid's count gives an interval of about 0.04 points either way.
DEFAULT_DEALS = {"pyramid": 300_000, "tripeaks": 100_000, "drinking": 100_000}
# With `search` or `clairvoyant`, which take milliseconds a game: in all, and at a time.
SOLVER_DEALS, SOLVER_CHUNK = 5000, 128

Progress = Callable[[int, int], None]  # (deals done, deals in all)


class Evaluation(dict[str, Any]):
    """The JSON of `pyragym eval`, which prints as its table."""

    def __str__(self) -> str:
        return format_evaluation(self)


@dataclass
class _Record:
    payoffs: Moments = field(default_factory=Moments)
    differences: Moments = field(default_factory=Moments)
    counts: Counts = field(default_factory=dict)


def evaluate(
    game: str | Game,
    agents: Any,
    deals: int | None = None,
    *,
    against: Any = None,
    baseline: Any = "tips",
    suite: str = "test",
    seed: int = 0,
    workers: int | None = None,
    rules: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Play every agent on the first `deals` deals of a suite.

    An agent is anything that `make_agent` takes. In the drinking game it plays each deal from every
    seat, `against` one agent in all the others (by default `tips`) or a list with one for each.
    Apart from the times, the result depends on the arguments alone, and not on `workers`.
    """
    game = make_game(game, **(rules or {}))
    numbers = suite_deals(game, suite, deals)
    seed = whole_number("seed", seed, 0)
    given = as_list(agents)
    if not given:
        raise UserError("name at least one agent, such as 'tips'")
    entrants = given if baseline in given else [*given, baseline]
    players = make_agents(entrants, game)
    opponents = make_opponents(against, game)
    is_slow = any(hasattr(player, "planner") for player in players)
    if deals is None and is_slow:
        numbers = numbers[:SOLVER_DEALS]
    baseline_index = entrants.index(baseline)

    def play(chunk: Deals) -> list[Outcome]:
        return [play_every_seat(game, player, opponents, chunk, seed) for player in players]

    threads = count_workers(workers, players + opponents)
    chunk_size = SOLVER_CHUNK if is_slow else None
    for player in players:
        if getattr(player, "thread_safe", False):  # one of ours: keep compiling out of its time
            play_every_seat(game, player, [player] * len(opponents), numbers[:4], seed)
    records = [_Record() for _ in players]
    for outcomes in map_in_order(play, chunks(numbers, chunk_size), threads):
        for record, outcome in zip(records, outcomes, strict=True):
            record.payoffs.add(outcome.payoffs)
            record.differences.add(outcome.payoffs - outcomes[baseline_index].payoffs)
            record.counts = add_counts(record.counts, outcome.counts)
        if progress:
            progress(records[0].payoffs.count, len(numbers))

    rows = [
        _summarise(game, player, record, index == baseline_index)
        for index, (player, record) in enumerate(zip(players, records, strict=True))
    ]
    return Evaluation(
        game=game.preset,
        options=dict(game.options),
        against=[name_of(opponent) for opponent in opponents],
        suite=suite,
        deals=len(numbers),
        seed=seed,
        confidence=statistics.CONFIDENCE,
        baseline=rows[baseline_index],
        agents=rows[: len(given)],
    )


def suite_deals(game: Game, suite: str, deals: int | None) -> Deals:
    is_winnable = one_of("suite", suite, [*SUITES, "winnable"]) == "winnable"
    numbers: Deals = game.winnable_deals("test") if is_winnable else SUITES[suite]
    if deals is None:
        deals = min(DEFAULT_DEALS[game.family.name], len(numbers))
    fewest = 1 if game.is_solitaire else 2  # one payoff says nothing of the spread
    return numbers[: whole_number("deals", deals, fewest, len(numbers))]


def count_workers(workers: int | None, players: Sequence[Policy]) -> int:
    wanted = (os.cpu_count() or 1) if workers is None else whole_number("workers", workers, 1, 1024)
    return wanted if all(getattr(player, "thread_safe", False) for player in players) else 1


def _summarise(game: Game, player: Policy, record: _Record, is_baseline: bool) -> dict[str, Any]:
    if game.is_solitaire:
        estimate = statistics.win_rate(record.payoffs)
        difference = statistics.win_rate_difference(record.differences)
    else:
        estimate = statistics.mean_payoff(record.payoffs)
        difference = statistics.mean_payoff(record.differences)
    if is_baseline:
        difference = Estimate(0.0, 0.0, 0.0)
    return {
        "agent": name_of(player),
        **estimate._asdict(),
        "difference": difference.mean,
        "difference_low": difference.low,
        "difference_high": difference.high,
        "within_noise": difference.low <= 0 <= difference.high,
        **describe_counts(game, record.counts),
        **_describe_ceiling(player),
    }


def _describe_ceiling(player: Policy) -> dict[str, Any]:
    if not getattr(player, "sees_every_card", False):
        return {"ceiling": False}
    undecided = len(player.planner.undecided) if isinstance(player, Clairvoyant) else 0
    return {"ceiling": True, "undecided": undecided}
