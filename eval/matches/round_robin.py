"""Each agent at a table of each."""

from collections.abc import Mapping
from typing import Any, cast

from pyragym.agents.registry import as_list, make_agents
from pyragym.envs.engine.policy import name_of
from pyragym.envs.errors import UserError
from pyragym.envs.games import GameLike, make_game
from pyragym.eval.matches.evaluation import Evaluation, Progress, evaluate
from pyragym.eval.matches.table import format_round_robin
from pyragym.eval.results import RoundRobinJson


class RoundRobin(Evaluation):
    """The JSON of `pyragym eval --round-robin`, which prints as its table."""

    def __str__(self) -> str:
        return format_round_robin(cast(RoundRobinJson, self))


def round_robin(
    game: GameLike,
    agents: Any,
    deals: int | None = None,
    *,
    rules: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> RoundRobin:
    """Evaluate agents, and also play each at a table of each.

    Args:
        game: A preset of the drinking game, or a game from `make_game`.
        agents: A list of agents.
        deals: How many, at each table.
        rules: Options to change, such as {"wrap": True}.
        progress: Called now and then with the deals done, and the deals in all.
        keywords: Any others of `evaluate`.

    Returns:
        What `evaluate` does, with `result["round_robin"][agent][opponent]` added.

    Example:
        print(pyragym.eval.round_robin("drinking-bluff", ["honest", "liar"], deals=20))
    """
    game = make_game(game, **(rules or {}))
    game.require_table("opponents for a round robin")
    players, finished = make_agents(agents, game), 0

    def report(done: int, total: int) -> None:
        if progress:
            progress(finished * total + done, (len(players) + 1) * total)

    if keywords.get("decks") == "-":
        raise UserError("a round robin reads its decks once for each table, so name a file")
    baseline = keywords.get("baseline", "tips")
    if baseline in as_list(agents):  # so that it is not played twice
        keywords["baseline"] = players[as_list(agents).index(baseline)]
    result = RoundRobin(evaluate(game, players, deals, progress=report, **keywords))
    columns = []
    for name in ("record", "only_differing", "per_deal"):  # those cover the usual opponents only
        keywords.pop(name, None)
    for opponent in players:
        finished += 1
        settings: dict[str, Any] = keywords | {"against": opponent, "baseline": opponent}
        columns.append(evaluate(game, players, deals, progress=report, **settings).typed["agents"])
    for column, opponent in zip(columns, players, strict=True):
        for cell in column:
            cell["against"] = name_of(opponent)
    result["round_robin"] = [list(row) for row in zip(*columns, strict=True)]
    return result
