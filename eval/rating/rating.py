"""The win rates of some players on a level, and its winnable share, for each size of the stock."""

import functools
import itertools
import math
import numbers
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pyragym.agents.core.limits import DEFAULT_LIMITS, Limits
from pyragym.agents.planning.solver import solve_state
from pyragym.agents.provenance import provenance
from pyragym.agents.registry import as_list, make_agent
from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.threads import map_in_order
from pyragym.envs.errors import RulesNotice, UserError, whole_number
from pyragym.envs.games import Game, as_preset, make_game
from pyragym.eval import statistics
from pyragym.eval.blocks import Block
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.matches.play import SLOW_CHUNK, chunks
from pyragym.eval.matches.records import check_csv_file, write_csv
from pyragym.eval.rating.table import csv_rows, rating_blocks
from pyragym.eval.results import CountDone, Json, Result
from pyragym.eval.statistics import Moments
from pyragym.eval.workers import count_workers

PLAYERS = ("greedy", "tips", "best")
DEALS, NODES = 1000, 1_000_000


class Rating(Result):
    """The JSON of `pyragym rate`, which prints as its tables."""

    def blocks(self) -> list[Block]:
        return rating_blocks(self)

    def to_csv(self, file: str | Path) -> None:
        """Write a row for each level and stock, to standard output if `file` is "-"."""
        write_csv(check_csv_file(file), csv_rows(self))

    def to_chart(self, file: str | Path) -> None:
        """Draw the rates against the stock, as a .png or an .svg file."""
        from pyragym.eval.rating.chart import write_chart  # imports Matplotlib

        write_chart(self, file)


def rate(
    levels: Any,
    deals: int = DEALS,
    *,
    target: float | None = None,
    player: Any = "best",
    nodes: int = NODES,
    seed: int = 0,
    workers: int | None = None,
    progress: CountDone | None = None,
    **rules: Any,
) -> Rating:
    """Measure how hard levels are, with each size of stock that they could have.

    `greedy`, `tips` and `best` play the same test deals at every size, and the solver finds the
    share that can be won with every card known.

    Args:
        levels: A level file, a folder of them, a preset such as "golf", or a list of these.
        deals: How many, at each size.
        target: A win rate from 0 to 1, for which to name the nearest stock.
        player: Whose rate the target is: anything that `make_agent` takes.
        nodes: The most moves that the solver tries on one deal at one size.
        seed: Seeds the agents' own random choices.
        workers: How many work at once; by default one a core. No result depends on it.
        progress: Called now and then with the parts of the work that are done, and those in all.
        rules: Options to change, such as wrap=True.

    Returns:
        The JSON of `pyragym rate` as a dict, which prints as its tables, and has `to_csv(file)` and
        `to_chart(file)`.

    Example:
        rating = pyragym.rate(" ? ? ?\\no o o o", deals=20, target=0.5, player="tips")
        print(rating["levels"][0]["target_stock"])
    """
    games = [each for name in as_list(levels) for each in _levels(make_game(name, **rules))]
    if not games:
        raise UserError("name at least one level")
    is_rate = isinstance(target, numbers.Real) and not isinstance(target, bool) and 0 <= target <= 1
    if not (target is None or is_rate):
        raise UserError(f"the target is a win rate from 0 to 1, such as 0.4, not {target!r}")
    limits, threads = DEFAULT_LIMITS.changed(nodes, None), count_workers(workers)
    seed, numbered = whole_number("seed", seed, 0), suite_deals(games[0], "test", deals)
    agents = list(PLAYERS) if player in PLAYERS else [*PLAYERS, player]
    # Made here so that a mistake or a notice comes first, and once.
    made = [make_agent(agent, game) for game in games for agent in agents]
    all_sizes, done = [_with_each_stock(game) for game in games], itertools.count(1)
    parts = sum(len(sizes) + math.ceil(len(numbered) / SLOW_CHUNK) for sizes in all_sizes)

    def counted(part: Any) -> Any:
        if progress:
            progress(next(done), parts)
        return part

    rated = []
    for game, sizes in zip(games, all_sizes, strict=True):
        rates = [counted(_win_rates(each, agents, len(numbered), seed, workers)) for each in sizes]
        solved = map_in_order(
            functools.partial(_verdicts, sizes, limits), chunks(numbered, SLOW_CHUNK), threads
        )
        verdicts = np.concatenate([counted(part) for part in solved])
        stocks = [
            {"stock": stock, "agents": rates[stock], "winnable": _winnable(verdicts[:, stock])}
            for stock in range(len(sizes))
        ]
        nearest = None if target is None else _nearest(stocks, agents.index(player), target)
        rated.append(
            {
                "level": game.options["name"],
                "options": game.options,
                "stocks": stocks,
                "target_stock": nearest,
            }
        )
    return Rating(
        deals=len(numbered),
        seed=seed,
        confidence=statistics.CONFIDENCE,
        player=rated[0]["stocks"][0]["agents"][agents.index(player)]["agent"],
        target=None if target is None else float(target),
        levels=rated,
        provenance=provenance(games, made),
    )


def _levels(game: Game) -> list[Game]:
    levels = as_preset(game, "level")
    if levels.preset != "level":
        raise UserError(f"{game} is no level; name a level file, or a preset such as golf")
    return levels.variants


def _with_each_stock(level: Game) -> list[Game]:
    longest = make_game(level, stock="all").options["stock"]
    return [make_game(level, stock=stock) for stock in range(longest + 1)]


def _win_rates(
    level: Game, agents: list[Any], deals: int, seed: int, workers: int | None
) -> list[Json]:
    with warnings.catch_warnings(action="ignore", category=RulesNotice):  # of the other stock
        rows = evaluate(level, agents, deals, seed=seed, workers=workers)["agents"]
    return [{key: row[key] for key in ("agent", "mean", "low", "high")} for row in rows]


def _verdicts(sizes: Sequence[Game], limits: Limits, deals: Any) -> Array:
    """As [deal, stock]: 1 where it can be won, 0 where not, and NaN where the solver gave up."""
    verdicts = np.zeros((len(deals), len(sizes)))
    for stock, level in enumerate(sizes):
        states = level.deal(deals)
        for row in np.flatnonzero(verdicts[:, stock] != 1):
            solvable = solve_state(level, states[row : row + 1], limits=limits).solvable
            if solvable:
                verdicts[row, stock:] = 1  # a longer stock begins with the same cards
            elif solvable is None:
                verdicts[row, stock] = np.nan
    return verdicts


def _winnable(verdicts: Array) -> Json:
    """A deal that is undecided counts as lost, except in the upper end of the interval."""
    won, undecided = int(np.nansum(verdicts)), int(np.isnan(verdicts).sum())
    mean, low, _ = statistics.win_rate(Moments(len(verdicts), won, won))
    high = statistics.win_rate(Moments(len(verdicts), won + undecided, won + undecided)).high
    return {"mean": mean, "low": low, "high": high, "undecided": undecided}


def _nearest(stocks: Sequence[Json], agent: int, target: float) -> int:
    """The shortest of the stocks that come nearest."""
    return int(min(stocks, key=lambda row: abs(row["agents"][agent]["mean"] - target))["stock"])
