"""What several responses gain at a table of one agent, and which of them is the strongest."""

import functools
import math
from collections.abc import Callable

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.families import agents_for, scripted_agents
from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.threads import map_in_order
from pyragym.envs.errors import whole_number
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.match import Match, play, play_every_seat
from pyragym.eval.results import Json
from pyragym.eval.statistics import Estimate, mean_of
from pyragym.eval.workers import count_workers

ITSELF = "itself"
DEALS = 20_000

_FEW_DEALS = 2000  # enough to rank the responses that do not search
_SEARCH_GAMES, _SLOW_SEARCH_GAMES = 800, 16  # the second, against an agent that runs in Python
_FEW_SEARCH_SHARE = 8  # one in so many of the search deals is enough to rank the searches


def count_search_deals(target: Agent, given: int | None, deals: int) -> int:
    if given is not None:
        return whole_number("search_deals", given, 0, 10**7)
    games = _SEARCH_GAMES if target.pace is Pace.BATCHED else _SLOW_SEARCH_GAMES
    return min(math.ceil(games / target.game.players), deals)


class Contest:
    def __init__(self, target: Agent, workers: int | None, report: Callable[[str], None]) -> None:
        self._target, self._game = target, target.game
        self._workers, self._report = workers, report
        self._payoffs = functools.cache(self._play)

    def run(self, trained: Agent, deals: int, search_deals: int) -> list[Json]:
        """The strongest on validation deals comes first, and then the others by their gains.

        It plays `deals` test deals, or `search_deals` if it is a search. The others play fewer.
        """
        agents, few = agents_for(self._game), min(deals, _FEW_DEALS)
        quick = {name: each.make(self._game) for name, each in scripted_agents(self._game).items()}
        quick |= {"trained": trained, ITSELF: self._target}
        validated = {name: self._gain(quick[name], "validation", few) for name in quick}

        # A playout can take up only a policy that goes by the view alone.
        bases = [n for n, agent in quick.items() if not (agent.remembers or agent.secret_mixture())]
        base = _strongest(bases, validated)
        searches = agents.analysis.responses(self._target, quick[base]) if search_deals else []
        few_searched = max(search_deals // _FEW_SEARCH_SHARE, 2)
        contenders = [name for name in quick if name != ITSELF]
        for search in searches:
            more = self._improvement(search, quick[base], "validation", few_searched)
            validated[search.name] = validated[base].plus(more)
            if more.low > 0:  # noise can also lead a search to do worse than its base
                contenders.append(search.name)
        strongest = _strongest(contenders, validated)

        counts = {name: deals if name in (base, strongest) else few for name in quick}
        tested = {name: self._gain(quick[name], "test", counts[name]) for name in quick}
        for search in searches:
            count = max(search_deals, 2) if search.name == strongest else few_searched
            more = self._improvement(search, quick[base], "test", count)
            tested[search.name], counts[search.name] = tested[base].plus(more), count
        return [
            {
                "name": name,
                "gain": tested[name].mean,
                "low": tested[name].low,
                "high": tested[name].high,
                "deals": counts[name],
                "validation_gain": validated[name].mean,
            }
            for name in sorted(tested, key=lambda name: (name != strongest, -tested[name].mean))
        ]

    def _gain(self, response: Agent, suite: str, deals: int) -> Estimate:
        if response is self._target:
            return Estimate(0.0, 0.0, 0.0)
        own, of_target = (self._payoffs(each, suite, deals) for each in (response, self._target))
        return mean_of(own - of_target)

    def _play(self, player: Agent, suite: str, deals: int) -> Array:
        chunks = play(self._begin_match(player, suite, deals), self._workers)
        return np.concatenate([chunk.payoffs[0] for chunk in chunks])

    def _improvement(self, search: Agent, base: Agent, suite: str, deals: int) -> Estimate:
        """What a search gains over its base: by its own account, or else by their payoffs."""
        match = self._begin_match(search, suite, deals)

        def on_deal(row: int) -> float:
            deal = match.deals[row : row + 1]
            payoffs, counts, _ = play_every_seat(match, search, deal)
            if "improvement" in counts:
                return float(counts["improvement"] / counts["games"])
            return float((payoffs - play_every_seat(match, base, deal).payoffs).item())

        threads = count_workers(self._workers, [search])
        return mean_of(np.fromiter(map_in_order(on_deal, range(len(match.deals)), threads), float))

    def _begin_match(self, player: Agent, suite: str, deals: int) -> Match:
        self._report(f"{player.name} on {deals:,} {suite} deals")
        table = [self._target] * (self._game.players - 1)
        return Match(self._game, [player], table, suite, suite_deals(self._game, suite, deals), 0)


def _strongest(names: list[str], gains: dict[str, Estimate]) -> str:
    """By its gain less about one standard error, so that luck on a few deals seldom decides."""
    return max(names, key=lambda name: gains[name].mean + gains[name].low)
