"""The agents that a browser may choose. It gives a name from this list, never a file or code."""

import functools
import os
import warnings
from collections.abc import Sequence

from pyragym.agents.built_in import described_agents, named_agents
from pyragym.agents.core.agent import Agent
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.registry import make_agent
from pyragym.envs.errors import RulesNotice, UserError, unknown
from pyragym.envs.games import Game, make_game
from pyragym.envs.plug_ins import PRESETS
from pyragym.session.opening import LONGEST_NAME

_FIRST = ("tips", "best", "solid", "learned-tips", "search")  # the order of a list


class Roster:
    def __init__(self, labelled: Sequence[str] = ()) -> None:
        """The built-in agents, and those of the command line, each written LABEL=AGENT."""
        self._labelled: dict[str, str] = {}
        self._refusal = functools.cache(_why_it_cannot_play)
        for entry in labelled:
            label, _, agent = (part.strip() for part in entry.partition("="))
            # With a colon, the equals sign is the agent's own, as in search:guide=best.
            if not (1 <= len(label) <= LONGEST_NAME and agent) or {":", "#"} & set(label):
                raise UserError(
                    f"write --agent LABEL=AGENT, such as mine=runs/golf-1, not {entry!r}"
                )
            if any(label in self._names(make_game(preset)) for preset in PRESETS):
                raise UserError(f"there is already an agent called {label}; choose another label")
            # A mistyped name is refused at the command line, and not later in the browser.
            refusal = self._refusal(agent, next(iter(PRESETS)))
            if refusal and all(self._refusal(agent, preset) for preset in PRESETS):
                raise refusal
            self._labelled[label] = agent

    def _names(self, game: Game) -> list[str]:
        return [*self._labelled, *named_agents(game)]

    def described(self, game: Game) -> list[tuple[str, str]]:
        """Those that fit the game, each with a line about it."""
        own = [
            (label, a) for label, a in self._labelled.items() if not self._refusal(a, game.preset)
        ]
        lines = {name: each.about for name, each in described_agents(game).items() if each.about}
        return [
            *((label, f"yours, {agent}") for label, agent in own),
            *((name, lines[name]) for name in dict.fromkeys([*_FIRST, *lines]) if name in lines),
        ]

    def name_for(self, played_as: str | None, game: Game) -> str | None:
        """What the list calls the agent that a replay knows by this name, if it is on the list."""
        if played_as is None or played_as in named_agents(game):
            return played_as
        for label, agent in self._labelled.items():
            if played_as == label or os.path.normpath(played_as) == os.path.normpath(agent):
                return None if self._refusal(agent, game.preset) else label
        return None

    def make(self, name: str, game: Game) -> Agent:
        """A new one each time, since someone's own agent may not be safe to share among threads."""
        if name in self._labelled:
            return make_agent(self._labelled[name], game)
        named = named_agents(game)
        if name not in named:
            refusal = unknown("agent", name[:LONGEST_NAME], self._names(game))
            raise UserError(f"{refusal}; to offer another, start pyragym web with --agent")
        return named[name](game)


def _why_it_cannot_play(agent: str, preset: str) -> Exception | None:
    try:
        with warnings.catch_warnings(action="ignore", category=RulesNotice):
            make_agent(agent, preset)
    except (UserError, AgentFailure) as refusal:
        return refusal
    return None
