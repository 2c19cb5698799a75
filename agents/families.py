"""Each game's description for the agents, and what follows from it."""

import dataclasses
import functools

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.family import Agents, Scripted
from pyragym.agents.core.features import MOVES, Countables, MoveFeatures, move_encoding
from pyragym.agents.core.kernel_agent import greedy_agent, random_agent
from pyragym.agents.core.planning import Planning
from pyragym.agents.core.tips import Tips, change_weights, select_tips
from pyragym.agents.spec import AgentSpec, parse_agent
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.family import Family
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.envs.plug_ins import FAMILIES, PLUG_INS


def agents_of(family: Family) -> Agents:
    described = PLUG_INS[family.name]
    return described if isinstance(described, Agents) else Agents(family)


def agents_for(game: Game) -> Agents:
    return agents_of(game.family)


def planning_for(family: Family) -> Planning:
    return agents_of(family).planning


def countables_for(game: Game) -> Countables:
    agents = agents_for(game)
    if agents.countables is None:
        raise UserError(f"{game} declares nothing to count, from which to make rules")
    if reason := agents.tips and agents.tips.why_useless(game):
        raise UserError(reason)
    return agents.countables


def move_features(game: Game, encoding: int) -> MoveFeatures:
    """A tier by its number, as the setting `encoding` and saved weights give it."""
    return agents_for(game).features[encoding - 1]


def number_of_tier(features: MoveFeatures) -> int:
    every_game = (agents_of(family).features for family in FAMILIES.values())
    return next(tiers.index(features) + 1 for tiers in every_game if features in tiers)


def encodings_of(family: Family) -> dict[str, Encoding]:
    """All that an env offers, by name."""
    own = {encoding.name: encoding for encoding in family.encodings}
    return own | ({MOVES: _move_encoding(family.name)} if agents_of(family).features else {})


def encoding_for(game: Game, observation: str) -> Encoding:
    offered = encodings_of(game.family)
    return offered[one_of("observation", observation, offered)]


@functools.cache
def _move_encoding(family: str) -> Encoding:
    """Always of the first tier, since an env's spaces never change."""
    encoding = move_encoding(FAMILIES[family], agents_of(FAMILIES[family]).features[0])
    return dataclasses.replace(encoding, made_by=(_move_encoding, (family,)))


def tips_of(game: Game) -> Tips:
    if tips := agents_for(game).tips:
        return tips
    raise UserError(f"{game} has no tips; its baseline is {baseline_name(game)}")


def why_no_tips(game: Game) -> str | None:
    """None if the game has tips, and they are of use under its options."""
    tips = agents_for(game).tips
    return tips.why_useless(game) if tips else f"{game} has no tips"


def tips_agent(game: Game, spec: AgentSpec | None = None) -> Agent:
    """All the tips with their tuned weights, unless `spec` selects some or changes a weight."""
    tips, spec = tips_of(game), spec or parse_agent("tips")
    weights = change_weights(tips.weights(game), spec.keywords)
    return tips.player(spec.text, game, select_tips(tips, spec.argument), weights)


def scripted_agents(game: Game) -> dict[str, Scripted]:
    """The players that follow fixed rules, apart from `random`."""
    agents, players = agents_for(game), {}
    if game.is_solitaire:
        players["greedy"] = Scripted(greedy_agent, "takes any card that it can")
    players |= agents.scripted(game)
    if agents.tips:
        players["tips"] = Scripted(tips_agent, "follows the well-known tips")
    return players


def simple_name(game: Game) -> str:
    return agents_for(game).simple_player or ("greedy" if game.is_solitaire else "random")


def baseline_name(game: Game) -> str:
    """The player that others are compared with, and that takes any seat left open."""
    return "tips" if agents_for(game).tips else simple_name(game)


def baseline_agent(game: Game) -> Agent:
    name = baseline_name(game)
    return random_agent(game) if name == "random" else scripted_agents(game)[name].make(game)
