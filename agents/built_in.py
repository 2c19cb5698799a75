"""The package's own agents, by name. Making one reads no file of a user's."""

from typing import Any

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.baselines import random_agent
from pyragym.agents.core.family import AgentMaker
from pyragym.agents.families import agents_for, tips_agent
from pyragym.agents.neural.shipped import best_agent, solid_agent
from pyragym.agents.planning.optimal import OptimalAgent, starts_open
from pyragym.agents.planning.plans import Clairvoyant
from pyragym.agents.planning.search import SearchAgent
from pyragym.agents.rulebooks.shipped import LEARNED_TIPS, has_learned_tips, learned_tips_agent
from pyragym.agents.spec import AgentSpec, Kind, parse_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


def named_agents(game: Game) -> dict[str, AgentMaker]:
    """Each agent that the game's descriptions make possible."""
    agents, named = agents_for(game), dict[str, AgentMaker](random=random_agent)
    named |= {**agents.scripted_agents(game), "tips": tips_agent}
    if has_learned_tips(game):
        named[LEARNED_TIPS] = learned_tips_agent
    if equilibrium := agents.equilibrium(game):
        named[equilibrium.agent] = equilibrium.make_agent
    networks = {"best": best_agent, "solid": solid_agent}
    named |= {name: networks[name] for name in agents.networks(game)}
    if agents.planning and "best" in named:
        named["search"] = lambda game: SearchAgent("search", game, best_agent(game))
    if agents.planning and starts_open(game):
        named["optimal"] = lambda game: OptimalAgent(game, best_agent(game))
    if agents.planning:
        named["clairvoyant"] = Clairvoyant
    return named


def expert_name(game: Game) -> str:
    """The strongest player that does not search."""
    equilibrium = agents_for(game).equilibrium(game)
    return equilibrium.agent if equilibrium else "best"


def is_built_in(name: str, game: Game) -> bool:
    """Whether making this agent reads no file, so that its name is safe to take from one."""
    try:
        spec = parse_agent(name)
    except UserError:  # an agent made in Python may have any name
        return False
    if spec.guide:
        return is_built_in(spec.guide.text, game)
    return name in named_agents(game) or spec.kind in (Kind.TIPS, Kind.SEARCH)


def built_in_agent(spec: AgentSpec, game: Game) -> Agent | None:
    named = named_agents(game)
    if spec.kind is Kind.TIPS:
        return tips_agent(game, spec)
    if spec.kind is Kind.SEARCH and "search" in named:
        guide = built_in_agent(spec.guide, game) if spec.guide else best_agent(game)
        return guide and guided_search(spec, game, guide)
    return named[spec.text](game) if spec.text in named else None


def guided_search(spec: AgentSpec, game: Game, guide: Agent) -> Agent:
    typed: Any = spec.argument
    nodes = int(typed) if typed and typed.isdecimal() and len(typed) < 20 else typed
    return SearchAgent(spec.text, game, guide, nodes)
