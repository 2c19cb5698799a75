"""Each game's description for the agents, by the name of its family."""

import dataclasses
import functools

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.countables import Countables
from pyragym.agents.core.family import FamilyAgents, Planning
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.move_observation import MOVES, move_encoding
from pyragym.agents.core.tip_selection import change_weights, select_tips
from pyragym.agents.drinking import DrinkingAgents
from pyragym.agents.pyramid import PyramidAgents
from pyragym.agents.spec import AgentSpec, parse_agent
from pyragym.agents.updown import BlackHoleAgents, GolfAgents, LevelAgents, TriPeaksAgents
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.family import Family
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import FAMILIES, Game

AGENTS: dict[str, FamilyAgents] = {
    "pyramid": PyramidAgents(),
    "tripeaks": TriPeaksAgents(),
    "golf": GolfAgents(),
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


def countables_for(game: Game) -> Countables:
    agents = agents_for(game)
    if agents.countables is None:
        raise UserError(f"{game} declares nothing to count, from which to make rules")
    if reason := agents.why_tips_do_not_apply(game):
        raise UserError(reason)
    return agents.countables


def move_features(game: Game, encoding: int) -> MoveFeatures:
    """A tier by its number, as the setting `encoding` and saved weights give it."""
    return agents_for(game).features[encoding - 1]


def number_of_tier(features: MoveFeatures) -> int:
    return next(a.features.index(features) + 1 for a in AGENTS.values() if features in a.features)


def encodings_of(family: Family) -> dict[str, Encoding]:
    """All that an env offers, by name."""
    own = {encoding.name: encoding for encoding in family.encodings}
    return own | ({MOVES: _move_encoding(family.name)} if AGENTS[family.name].features else {})


def encoding_for(game: Game, observation: str) -> Encoding:
    offered = encodings_of(game.family)
    return offered[one_of("observation", observation, offered)]


@functools.cache
def _move_encoding(family: str) -> Encoding:
    """Always of the first tier, since an env's spaces never change."""
    encoding = move_encoding(FAMILIES[family], AGENTS[family].features[0])
    return dataclasses.replace(encoding, made_by=(_move_encoding, (family,)))


def tips_agent(game: Game, spec: AgentSpec | None = None) -> Agent:
    """All the tips with their tuned weights, unless `spec` selects some or changes a weight."""
    agents, spec = agents_for(game), spec or parse_agent("tips")
    weights = change_weights(agents.tip_weights(game), spec.keywords)
    return agents.tips_agent(spec.text, game, select_tips(agents.tips, spec.argument), weights)
