"""Each game's description for the agents, by the name of its family."""

from pyragym.agents.base import Agent
from pyragym.agents.core.family import FamilyAgents, Planning
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.tip_selection import change_weights, select_tips, split_weights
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


def tips_agent(game: Game, text: str | None = None) -> Agent:
    """`text` is what follows "tips:": a selection of the tips, and any of their weights."""
    agents, name = agents_for(game), "tips" if text is None else f"tips:{text}"
    selection, changes = split_weights(text)
    weights = change_weights(agents.tip_weights(game), changes)
    return agents.tips_agent(name, game, select_tips(agents.tips, selection), weights)
