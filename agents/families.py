"""Each game's description for the agents, by the name of its family."""

from collections.abc import Mapping

from pyragym.agents.base import Agent
from pyragym.agents.core.family import FamilyAgents, Planning
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.tip_selection import select_tips
from pyragym.agents.drinking import DrinkingAgents
from pyragym.agents.pyramid import PyramidAgents
from pyragym.agents.updown import BlackHoleAgents, LevelAgents, TriPeaksAgents
from pyragym.envs.core.family import Family
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

AGENTS: dict[str, FamilyAgents] = {
    "pyramid": PyramidAgents(),
    "tripeaks": TriPeaksAgents(),
    "golf": LevelAgents(),
    "black-hole": BlackHoleAgents(),
    "level": LevelAgents(),
    "drinking": DrinkingAgents(),
}


def agents_for(game: Game) -> FamilyAgents:
    return AGENTS[game.family.name]


def planning_for(family: Family) -> Planning:
    planning = AGENTS[family.name].planning
    if planning is None:
        raise UserError(f"{family.usual_preset} has no solver and no search")
    return planning


def move_features(game: Game, version: int) -> MoveFeatures:
    return agents_for(game).features[version - 1]


def tips_agent(
    game: Game, selection: str | None = None, weights: Mapping[str, float] | None = None
) -> Agent:
    agents, name = agents_for(game), "tips" if selection is None else f"tips:{selection}"
    tips = select_tips(agents.tips, selection)
    return agents.tips_agent(name, game, tips, weights or agents.tip_weights(game))
