"""Each game's folder of agent code, imported when it is first needed."""

import importlib
from collections.abc import Mapping
from types import ModuleType

from pyragym.agents.base import Agent
from pyragym.agents.features import MoveFeatures
from pyragym.agents.tip_selection import select_tips
from pyragym.envs.games import Game


def family_module(game: Game, name: str) -> ModuleType:
    return importlib.import_module(f"pyragym.agents.{game.family.name}.{name}")


def move_features(game: Game) -> Mapping[int, MoveFeatures]:
    """Every version of the game's move features."""
    versions: Mapping[int, MoveFeatures] = family_module(game, "features").FEATURES
    return versions


def tips_agent(
    game: Game, selection: str | None = None, weights: Mapping[str, float] | None = None
) -> Agent:
    module = family_module(game, "tips")
    name = "tips" if selection is None else f"tips:{selection}"
    tips = select_tips(module.TIPS, selection)
    agent: Agent = module.tips_agent(name, game, tips, weights or module.weights_for(game))
    return agent
