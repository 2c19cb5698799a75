"""Agents on the same deals, each with an interval and a paired difference from a baseline."""

import contextlib
import multiprocessing
import os
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO, cast

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.registry import as_list, make_agents, make_opponents
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.family import Counts
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval import statistics
from pyragym.eval.matches.deals import Deals, chosen_deals, suite_deals
from pyragym.eval.matches.play import SLOW_CHUNK, chunks_for
from pyragym.eval.matches.records import (
    DealTable,
    Recorder,
    check_csv_file,
    summary_rows,
    write_csv,
)
from pyragym.eval.matches.scorecards import (
    Outcome,
    add_counts,
    play_every_seat,
)
from pyragym.eval.matches.table import format_evaluation
from pyragym.eval.results import AgentRow, Conduct, EvaluationJson, Result, Setup, Standing
from pyragym.eval.statistics import Estimate, Moments
from pyragym.eval.workers import Processes, RayCluster, Threads, usable_cores

CHOSEN = "chosen"  # in place of a suite's name
SOLVER_DEALS = 5000  # with `search` or `clairvoyant`, which take milliseconds a game
# From this many deals on, processes repay their start: for those two, for Python, and for the rest.
_LARGE_IF_SLOW, _LARGE_IN_PYTHON, _LARGE = 4000, 16_000, 20_000_000

Progress = Callable[[int, int], None]  # (deals done, deals in all)


class Evaluation(Result[EvaluationJson]):
    """The JSON of `pyragym eval`, which prints as its table."""

    def __str__(self) -> str:
        return format_evaluation(self.typed)

    def to_csv(self, file: str | Path) -> None:
        """Write a row for each agent, to standard output if `file` is "-"."""
        game = make_game(self["game"], **self["options"])
        write_csv(check_csv_file(file), summary_rows(self.typed, game))


@dataclass
class _Match:
    """The task that a worker runs on each chunk of deals."""

    game: Game
    players: list[Agent]
    opponents: list[Agent]
    seed: int
    keep_moves: bool

    def __call__(self, deals: Deals) -> list[Outcome]:
        return [
            play_every_seat(self.game, player, self.opponents, deals, self.seed, self.keep_moves)
            for player in self.players
        ]


@dataclass
class _Tally:
    payoffs: Moments = field(default_factory=Moments)
    differences: Moments = field(default_factory=Moments)
    counts: Counts = field(default_factory=dict)

    def add(self, outcome: Outcome, baseline: Outcome) -> None:
        self.payoffs.add(outcome.payoffs)
        self.differences.add(outcome.payoffs - baseline.payoffs)
        self.counts = add_counts(self.counts, outcome.counts)


def evaluate(
    game: GameLike,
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
    record: str | Path | None = None,
    only_differing: bool = False,
    per_deal: str | Path | TextIO | None = None,
    ray: str | None = None,
    deal: Any = None,
    decks: Any = None,
    on_payoffs: Callable[[Array], None] | None = None,
) -> Evaluation:
    """Play agents on the same deals, and compare each with a baseline.

    Apart from the times, the result depends on the arguments alone. In the drinking game an agent
    plays each deal from every seat.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        agents: An agent, a list, or a dict by label. Each is anything that `make_agent` takes.
        deals: How many, from the start of the suite. The default suits the game.
        against: Who sits in the other seats: one agent for them all (by default "tips"), or a list.
        baseline: The agent, or the label, from which differences are measured.
        suite: "test" or "winnable"; or for tuning, "validation" or "winnable-validation".
        seed: Seeds the agents' own random choices.
        workers: How many work at once; by default one a core. No result depends on it.
        rules: Options to change, such as {"wrap": True}.
        progress: Called now and then with the deals done, and the deals in all.
        record: A file that gains a replay of each game.
        only_differing: Record only the deals on which the agents' results differ.
        per_deal: A CSV file, or an open stream, for a row a deal, with each agent's payoff.
        ray: The address of a Ray cluster to run on.
        deal: In place of a suite: a deal's number, "pysol:N", a range such as "5-9" with both its
            ends, or a list of these.
        decks: In place of a suite: a file of decks, or a list of them as text.
        on_payoffs: Called in turn with the payoffs of each batch of deals, as [agent, deal].

    Returns:
        The JSON of `pyragym eval` as a dict, which prints as its table.

    Example:
        result = pyragym.evaluate("tripeaks", ["greedy", "best"], deals=200)
        print(result)
        print(result["agents"][1]["difference"])
    """
    game = make_game(game, **(rules or {}))
    numbers: Deals
    if deal is None and decks is None:
        numbers = suite_deals(game, suite, deals)
    elif deals is None and suite == "test":
        numbers, suite = chosen_deals(game, deal, decks), CHOSEN
    else:
        raise UserError("chosen deals are all played, so give no suite and no number of deals")
    seed = whole_number("seed", seed, 0)
    given, labels = split_labels(agents)
    baseline_index = find_baseline(baseline, given, labels)
    entrants = given if baseline_index < len(given) else [*given, baseline]
    players = make_agents(entrants, game)
    opponents = make_opponents(against, game)
    is_slow = any(player.pace is Pace.SOLVER for player in players)
    if deals is None and is_slow and suite != CHOSEN:
        numbers = numbers[:SOLVER_DEALS]

    names, files = (
        [*labels, *(agent.name for agent in players[len(labels) :])],
        list[Recorder | DealTable](),
    )
    if record is not None:
        recorded = names if only_differing and len(given) == 1 else names[: len(given)]
        files.append(
            Recorder(record, game, recorded, [agent.name for agent in opponents], only_differing)
        )
    elif only_differing:
        raise UserError("keeping only the deals that differ needs a file to record them in")

    match = _Match(game, players, opponents, seed, keep_moves=record is not None)
    named = [*entrants, *as_list(against or [])]
    pool = _choose_workers(match, named, len(numbers), is_slow, workers, ray)

    def play(chunk: Deals) -> tuple[Deals, list[Outcome]]:
        try:
            return chunk, pool(chunk)
        except AgentFailure:
            if type(pool) is Threads:
                raise
        return chunk, match(chunk)  # fails again here, where its traceback can be shown

    for player in players:
        if player.thread_safe:  # so a warm-up changes nothing, and keeps compiling untimed
            play_every_seat(game, player, [player] * len(opponents), numbers[:4], seed)
    tallies = [_Tally() for _ in players]
    with contextlib.ExitStack() as stack:
        if per_deal is not None:
            files.append(DealTable(per_deal, names, stack))
        for chunk, outcomes in pool.map(chunks_for(players + opponents, numbers), play):
            for tally, outcome in zip(tallies, outcomes, strict=True):
                tally.add(outcome, outcomes[baseline_index])
            for file in files:
                file.add(chunk, outcomes)
            if on_payoffs:
                on_payoffs(np.array([outcome.payoffs for outcome in outcomes[: len(given)]]))
            if progress:
                progress(tallies[0].payoffs.count, len(numbers))

    rows = [
        _summarise(game, name, player, tally, index == baseline_index)
        for index, (name, player, tally) in enumerate(zip(names, players, tallies, strict=True))
    ]
    setup = describe_setup(game, opponents, suite, len(numbers), seed)
    return Evaluation(
        EvaluationJson(**setup, baseline=rows[baseline_index], agents=rows[: len(given)])
    )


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


def _choose_workers(
    match: _Match, named: list[Any], deals: int, is_slow: bool, workers: int | None, ray: str | None
) -> Threads:
    """Threads start at once and share memory, but only one at a time can run Python code."""
    count = count_workers(workers, [])
    threads = count_workers(workers, match.players + match.opponents)
    if ray is not None:
        return RayCluster(match, workers, ray)
    # An object or a `policy:` may keep state, such as its own generator, which copies would repeat.
    can_be_copied = all(
        isinstance(agent, str | os.PathLike) and not str(agent).startswith("policy:")
        for agent in named
    )
    large = _LARGE_IF_SLOW if is_slow else _LARGE_IN_PYTHON if threads < count else _LARGE
    if workers is not None and threads < count:  # asked for, as by one whose heuristic is slow
        large = min(large, 2 * SLOW_CHUNK)
    may_have_children = not multiprocessing.current_process().daemon
    if can_be_copied and may_have_children and count > 1 and deals >= large:
        with contextlib.suppress(pickle.PicklingError, TypeError):
            return Processes(match, count)
    return Threads(match, threads)


def count_workers(workers: int | None, players: Sequence[Agent]) -> int:
    wanted = usable_cores() if workers is None else whole_number("workers", workers, 1, 1024)
    return wanted if all(agent.thread_safe for agent in players) else 1


def describe_setup(
    game: Game, opponents: Sequence[Agent], suite: str, deals: int, seed: int
) -> Setup:
    return Setup(
        game=game.preset,
        options=dict(game.options),
        against=[opponent.name for opponent in opponents],
        suite=suite,
        deals=deals,
        seed=seed,
        confidence=statistics.CONFIDENCE,
    )


def _summarise(game: Game, name: str, player: Agent, tally: _Tally, is_baseline: bool) -> AgentRow:
    measure, counts = statistics.measure_of(game), tally.counts
    mean, low, high = measure.mean(tally.payoffs)
    gap = measure.difference(tally.differences, statistics.CONFIDENCE)
    difference = statistics.as_difference(Estimate(0.0, 0.0, 0.0) if is_baseline else gap)
    standing = Standing(agent=name, mean=mean, low=low, high=high, **difference)
    conduct = Conduct(
        illegal_moves=counts["illegal_moves"],
        seconds_per_game=counts["seconds"] / counts["games"],
        ceiling=player.sees_every_card,
    )
    if player.sees_every_card:
        conduct["undecided"] = counts.get("undecided", 0)
    if "turns" in counts:
        conduct["left_to_tips"] = counts["turns_left_to_tips"] / max(counts["turns"], 1)
    scorecard = game.family.scorecard.summarise(game.family, game.options, counts)
    return cast(AgentRow, {**standing, **scorecard, **conduct})
