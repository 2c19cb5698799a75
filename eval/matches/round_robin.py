"""Each agent at a table of each."""

import inspect
from typing import Any

import numpy as np

from pyragym.agents.families import baseline_name
from pyragym.agents.registry import make_agents
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError
from pyragym.envs.games import GameLike, make_game
from pyragym.eval.blocks import Block
from pyragym.eval.matches.evaluation import Evaluation, evaluate, find_baseline, split_labels
from pyragym.eval.matches.table import round_robin_blocks
from pyragym.eval.results import CountDone, Json
from pyragym.eval.statistics import Moments, mean_payoff


class RoundRobin(Evaluation):
    """The JSON of `pyragym eval --round-robin`, which prints as its table."""

    def blocks(self) -> list[Block]:
        return round_robin_blocks(self)


def round_robin(
    game: GameLike,
    agents: Any,
    deals: int | None = None,
    *,
    progress: CountDone | None = None,
    **keywords: Any,
) -> RoundRobin:
    """Evaluate agents, and also play each at a table of each.

    Args:
        game: A preset of the drinking game, or a game from `make_game`.
        agents: A list of agents, or a dict of them by label.
        deals: How many, at each table.
        progress: Called now and then with the deals done, and the deals in all.
        keywords: Any others of `evaluate`, and options to change.

    Returns:
        What `evaluate` does, with `result["round_robin"][agent][opponent]` added, and in
        `result["ranking"]` the agents in order of their mean over those tables.

    Example:
        print(pyragym.eval.round_robin("drinking-bluff", ["honest", "liar"], deals=20))
    """
    options = keywords.keys() - inspect.getfullargspec(evaluate).kwonlyargs
    game = make_game(game, **{name: keywords.pop(name) for name in options})
    game.require_table("opponents for a round robin")
    if keywords.get("decks") == "-":
        raise UserError("a round robin reads its decks once for each table, so name a file")
    given, labels = split_labels(agents)
    players, finished = make_agents(given, game), 0
    entrants = dict(zip(labels, players, strict=True)) if labels else players

    def report(done: int, total: int) -> None:
        if progress:
            progress(finished * total + done, (len(players) + 1) * total)

    baseline = find_baseline(keywords.get("baseline") or baseline_name(game), given, labels)
    if baseline < len(players):  # so that it is not played twice
        keywords["baseline"] = players[baseline]
    result = RoundRobin(evaluate(game, entrants, deals, progress=report, **keywords))
    for name in ("record", "only_differing", "per_deal"):  # those cover the usual opponents only
        keywords.pop(name, None)
    columns, totals = [], np.zeros((len(players), result["deals"]))
    for opponent, row in zip(players, result["agents"], strict=True):
        finished, batches = finished + 1, list[Array]()
        keywords |= {"against": opponent, "baseline": opponent, "on_payoffs": batches.append}
        columns.append(evaluate(game, entrants, deals, progress=report, **keywords)["agents"])
        totals += np.hstack(batches)
        for cell in columns[-1]:
            cell["against"] = row["agent"]
    result["round_robin"] = rows = [list(row) for row in zip(*columns, strict=True)]
    ranking = map(_rank, rows, totals / len(players))
    result["ranking"] = sorted(ranking, key=lambda rank: -rank["mean"])
    return result


def _rank(cells: list[Json], payoffs: Array) -> Json:
    """Every table plays the same deals, so a deal's mean over the tables is one sample."""
    moments, worst = Moments.of(payoffs), min(cells, key=lambda cell: cell["mean"])
    mean, low, high = mean_payoff(moments)
    table = {key: worst[key] for key in ("against", "mean", "low", "high")}
    return {"agent": worst["agent"], "mean": mean, "low": low, "high": high, "worst": table}
