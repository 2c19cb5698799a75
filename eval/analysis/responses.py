"""What several responses gain at a table of one agent, and which of them is the strongest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.families import agents_for, tips_agent
from pyragym.envs.errors import whole_number
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.results import AgentRow, MeasuredResponse

ITSELF = "itself"

_QUICK_DEALS = 1000  # enough to rank the responses that do not search
_SEARCH_GAMES, _SLOW_SEARCH_GAMES = 400, 8  # the second, against an agent that runs in Python


def count_search_deals(target: Agent, given: int | None, deals: int) -> int:
    if given is not None:
        return whole_number("search_deals", given, 0, 10**7)
    games = _SEARCH_GAMES if target.pace is Pace.BATCHED else _SLOW_SEARCH_GAMES
    return min(games // target.game.players, deals)


class _Candidate(NamedTuple):
    agent: Agent
    deals: int
    validation: AgentRow

    @property
    def strength(self) -> float:
        """Its gain less one standard error, so that luck on a few deals seldom decides."""
        return (self.validation["difference"] + self.validation["difference_low"]) / 2


@dataclass(frozen=True)
class Contest:
    target: Agent
    deals: int  # of the test suite, for the strongest response unless it is a search
    search_deals: int
    workers: int | None
    report: Callable[[str], None]

    def run(self, trained: Agent) -> list[MeasuredResponse]:
        """The strongest on validation deals comes first, and then the others by their gains."""
        game, agents = self.target.game, agents_for(self.target.game)
        scripts = [make(game) for make in (*agents.scripted_agents(game).values(), tips_agent)]
        quick = self._validate([self.target, *scripts, trained], min(self.deals, _QUICK_DEALS))

        base = _strongest([each for each in quick if not each.agent.remembers])
        searches: list[_Candidate] = []
        for search, cost in agents.local_best_responses(self.target, base.agent):
            if self.search_deals:
                searches += self._validate([search], max(self.search_deals // cost, 2))

        strongest = _strongest(quick + searches)
        first = self._test([strongest], strongest.deals if strongest in searches else self.deals)
        others = self._test([each for each in quick if each is not strongest], quick[0].deals)
        for search in searches:
            others += [] if search is strongest else self._test([search], search.deals)
        return first + sorted(others, key=lambda each: -each["gain"])

    def _validate(self, agents: Sequence[Agent], deals: int) -> list[_Candidate]:
        rows = self._play(agents, deals, "validation")
        return [_Candidate(agent, deals, row) for agent, row in zip(agents, rows, strict=True)]

    def _test(self, candidates: Sequence[_Candidate], deals: int) -> list[MeasuredResponse]:
        rows = self._play([each.agent for each in candidates], deals, "test")
        return [
            MeasuredResponse(
                name=self._name(each.agent),
                gain=row["difference"],
                low=row["difference_low"],
                high=row["difference_high"],
                deals=deals,
                validation_gain=each.validation["difference"],
            )
            for each, row in zip(candidates, rows, strict=True)
        ]

    def _play(self, agents: Sequence[Agent], deals: int, suite: str) -> list[AgentRow]:
        self.report(f"{', '.join(map(self._name, agents))} on {deals:,} {suite} deals")
        game, table = self.target.game, self.target
        result = evaluate(
            game, agents, deals, against=table, baseline=table, suite=suite, workers=self.workers
        )
        return result.typed["agents"]

    def _name(self, agent: Agent) -> str:
        return ITSELF if agent is self.target else agent.name


def _strongest(candidates: Sequence[_Candidate]) -> _Candidate:
    return max(candidates, key=lambda each: each.strength)
