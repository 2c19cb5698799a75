"""The package's own agents, by name. Making one reads no file of a user's."""

from typing import Any

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.family import AgentMaker, Scripted
from pyragym.agents.core.kernel_agent import random_agent
from pyragym.agents.core.limits import FAIR_LIMITS
from pyragym.agents.families import agents_for, baseline_name, scripted_agents, tips_agent
from pyragym.agents.neural.shipped import best_agent, shipped_names, solid_agent
from pyragym.agents.planning.exact import Exact, starts_open
from pyragym.agents.planning.plans import Clairvoyant
from pyragym.agents.planning.search import search_agent
from pyragym.agents.rulebooks.players import LEARNED_TIPS, has_learned_tips, learned_tips_agent
from pyragym.agents.spec import AgentSpec, Kind, parse_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

_NETWORKS = {
    "best": Scripted(best_agent, "a trained network"),
    "solid": Scripted(solid_agent, "a trained network that is hard to outwit"),
}


def described_agents(game: Game) -> dict[str, Scripted]:
    """Each agent that the game's description makes possible, with a line about it."""
    named = {"random": Scripted(random_agent, "moves at random"), **scripted_agents(game)}
    if has_learned_tips(game):
        named[LEARNED_TIPS] = Scripted(learned_tips_agent, "follows a few rules learned from best")
    if equilibrium := agents_for(game).analysis.equilibrium(game):
        named[equilibrium.agent] = Scripted(
            equilibrium.make_agent, "cannot be beaten in the long run"
        )
    named |= {name: _NETWORKS[name] for name in shipped_names(game)}
    if game.is_solitaire:
        named["search"] = Scripted(_search, f"looks ahead, guided by {expert_name(game)}")
        if starts_open(game):
            named["optimal"] = Scripted(_optimal, "plays perfectly, and slowly")
        named["clairvoyant"] = Scripted(Clairvoyant, "cheats: it sees every card")
    return named


def named_agents(game: Game) -> dict[str, AgentMaker]:
    return {name: each.make for name, each in described_agents(game).items()}


def expert_name(game: Game) -> str:
    """The strongest player that does not search."""
    if equilibrium := agents_for(game).analysis.equilibrium(game):
        return equilibrium.agent
    return "best" if shipped_names(game) else baseline_name(game)


def expert_agent(game: Game) -> Agent:
    return named_agents(game)[expert_name(game)](game)


def _search(game: Game) -> Agent:
    return search_agent("search", game, expert_agent(game))


def _optimal(game: Game) -> Agent:
    return Exact(expert_agent(game), FAIR_LIMITS)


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
        guide = built_in_agent(spec.guide, game) if spec.guide else expert_agent(game)
        return guide and guided_search(spec, game, guide)
    return named[spec.text](game) if spec.text in named else None


def guided_search(spec: AgentSpec, game: Game, guide: Agent) -> Agent:
    typed: Any = spec.argument
    nodes = int(typed) if typed and typed.isdecimal() and len(typed) < 20 else typed
    return search_agent(spec.text, game, guide, nodes)
