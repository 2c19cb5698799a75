"""One entry to the benchmark, which stands for an agent in each game and for each seed."""

import copy
import functools
import os
from typing import Any, NamedTuple

from pyragym.agents.built_in import is_built_in
from pyragym.agents.core.agent import Agent
from pyragym.agents.core.keywords import name_with_keywords, signature_of
from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.custom.callables import call_factory, is_agent_class, is_factory
from pyragym.agents.families import encoding_for
from pyragym.agents.neural.players import NetworkAgent
from pyragym.agents.registry import as_agent, make_agent
from pyragym.agents.spec import Kind, parse_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, make_game
from pyragym.envs.plug_ins import PRESETS


class Place(NamedTuple):
    """What an agent is made for. On levels, `game` has the training levels and no test one."""

    game: Game
    seed: int
    track: str
    task: str
    observation: str  # for a policy that names none


class Entrant:
    def __init__(self, given: Any) -> None:
        # A subclass of `Agent` must be made for the very game that it plays.
        self._given, self.is_factory = given, is_factory(given) and not is_agent_class(given)
        self._asks_for = [*signature_of(given).parameters] if self.is_factory else []
        self._made: dict[str, Any] = {}  # a factory may train, so it is asked once for each place
        if isinstance(given, str | os.PathLike):
            self.name = str(given)
        else:
            self.name = given.name if isinstance(given, Agent) else name_with_keywords(given)

    @property
    def varies_by_seed(self) -> bool:
        return "{seed}" in self.name or "seed" in self._asks_for

    @functools.cached_property
    def is_built_in(self) -> bool:
        return any(self.is_built_into(make_game(preset)) for preset in PRESETS)

    def is_built_into(self, game: Game) -> bool:
        """Whether it is one of the package's own players of this game."""
        if not (isinstance(self._given, str) and is_built_in(self._given, game)):
            return False
        return game.is_solitaire or parse_agent(self._given).kind is not Kind.SEARCH

    def agent_for(self, place: Place, game: Game) -> Agent:
        thing = self._call_factory(place) if self.is_factory else self._given
        if isinstance(thing, str | os.PathLike):
            agent = _named_agent(_filled_in(str(thing), place), place, game)
        else:
            agent = as_agent(thing, game, self.name, is_policy=self.is_factory)
        if agent.sees_every_card:
            raise UserError(f"{agent.name} sees every card, so it is no fair player")
        if isinstance(agent, BatchPolicy) and not hasattr(agent.function, "observation"):
            agent = copy.copy(agent)  # the same object may play in another track
            agent.encoding = encoding_for(game, place.observation)
        return agent

    def _call_factory(self, place: Place) -> Any:
        key = repr([value for name, value in place._asdict().items() if name in self._asks_for])
        if key not in self._made:
            self._made[key] = call_factory(self._given, self.name, **place._asdict())
        return self._made[key]


def observation_of(agent: Agent) -> str | None:
    """The one that is all it sees, or None if it is shown a whole view."""
    if isinstance(agent, BatchPolicy):
        return agent.encoding.name
    return agent.network.architecture.observation if isinstance(agent, NetworkAgent) else None


def _named_agent(name: str, place: Place, game: Game) -> Agent:
    """The factory of a policy is given the game, and so must not be given a test level."""
    return make_agent(name, place.game if parse_agent(name).kind is Kind.POLICY else game)


def _filled_in(name: str, place: Place) -> str:
    """Not by `format`, since a path may hold other braces."""
    for key, value in (place._asdict() | {"game": place.game.label}).items():
        name = name.replace(f"{{{key}}}", str(value))
    return name
