"""The agents that a browser may choose. It gives a name from this list, never a file or code."""

import warnings
from collections.abc import Sequence

from pyragym.agents.built_in import named_agents
from pyragym.agents.core.agent import Agent
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.registry import make_agent
from pyragym.envs.errors import RulesNotice, UserError, unknown
from pyragym.envs.games import PRESETS, Game, make_game
from pyragym.envs.notation.replays import Replay
from pyragym.session.opening import LONGEST_NAME, plain_name


class Roster:
    def __init__(self, labelled: Sequence[str] = ()) -> None:
        """The built-in agents, and those of the command line, each written LABEL=AGENT."""
        self._labelled: dict[str, str] = {}
        for entry in labelled:
            label, _, agent = (part.strip() for part in entry.partition("="))
            # With a colon, the equals sign is the agent's own, as in search:guide=best.
            if not (1 <= len(label) <= LONGEST_NAME and agent) or {":", "#"} & set(label):
                raise UserError(
                    f"write --agent LABEL=AGENT, such as mine=runs/golf-1, not {entry!r}"
                )
            if any(label in self.names(make_game(preset)) for preset in PRESETS):
                raise UserError(f"there is already an agent called {label}; choose another label")
            _check_plays_something(agent)
            self._labelled[label] = agent

    def names(self, game: Game) -> list[str]:
        return [*self._labelled, *named_agents(game)]

    def player_of(self, replay: Replay, seat: int) -> str | None:
        """The agent that played a seat, if it is on the list."""
        name = plain_name(replay.players[seat])
        return name if seat not in replay.people and name in self.names(replay.game) else None

    def make(self, name: str, game: Game) -> Agent:
        """A new one each time, since someone's own agent may not be safe to share among threads."""
        if name in self._labelled:
            return make_agent(self._labelled[name], game)
        named = named_agents(game)
        if name not in named:
            refusal = unknown("agent", name[:LONGEST_NAME], self.names(game))
            raise UserError(f"{refusal}; to offer another, start pyragym web with --agent")
        return named[name](game)


def _check_plays_something(agent: str) -> None:
    """So that a mistyped name is refused at the command line, and not later in the browser."""
    refusals: list[Exception] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RulesNotice)
        for preset in PRESETS:
            try:
                make_agent(agent, preset)
            except (UserError, AgentFailure) as refusal:
                refusals.append(refusal)
            else:
                return
    raise refusals[0]
