"""Each game's folder of agent code, imported when it is first needed."""

import importlib
from collections.abc import Mapping
from types import ModuleType

from pyragym.agents.base import Agent
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.tip_selection import select_tips
from pyragym.envs.core.family import Family
from pyragym.envs.games import Game

ENCODING_VERSIONS = {"pyramid": 3, "tripeaks": 3, "drinking": 1}  # the newest of each


def family_module(family: Family, name: str) -> ModuleType:
    return importlib.import_module(f"pyragym.agents.{family.name}.{name}")


def move_features(game: Game, version: int) -> MoveFeatures:
    features: MoveFeatures = family_module(game.family, "features").VERSIONS[version - 1]
    return features


def tips_agent(
    game: Game, selection: str | None = None, weights: Mapping[str, float] | None = None
) -> Agent:
    module = family_module(game.family, "tips")
    name = "tips" if selection is None else f"tips:{selection}"
    tips = select_tips(module.TIPS, selection)
    agent: Agent = module.tips_agent(name, game, tips, weights or module.weights_for(game))
    return agent
