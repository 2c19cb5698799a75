"""Reinforcement-learning environments for Pyramid solitaire, TriPeaks and the drinking game.

Importing this package registers the Gymnasium ids. Everything else loads on first use, since Numba
and torch take seconds to import.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from pyragym.agents import make_agent as make_agent
    from pyragym.envs.adapters.dict_observation import DictObservation as DictObservation
    from pyragym.envs.engine.policy import AgentFailure as AgentFailure
    from pyragym.envs.errors import RulesNotice as RulesNotice
    from pyragym.envs.errors import UserError as UserError
    from pyragym.envs.games import make_game as make_game
    from pyragym.eval import evaluate as evaluate
    from pyragym.eval.analysis.advice import advise as advise
    from pyragym.eval.analysis.solutions import solve as solve
    from pyragym.eval.blunders.of_agent import blunders as blunders
    from pyragym.eval.blunders.of_replay import review as review
    from pyragym.eval.explanation.explanation import explain as explain
    from pyragym.eval.export.datasets import export_dataset as export_dataset
    from pyragym.eval.rating.rating import rate as rate
    from pyragym.eval.tips.study import study_tips as study_tips
    from pyragym.eval.tuning.search import tune as tune
    from pyragym.factories import aec_env as aec_env
    from pyragym.factories import make_env as make_env
    from pyragym.factories import make_sb3_vec as make_sb3_vec
    from pyragym.factories import make_tables as make_tables
    from pyragym.train.tracking import track as track

__version__ = "0.1.0"

_HOMES = {
    "AgentFailure": "envs.engine.policy",
    "DictObservation": "envs.adapters.dict_observation",
    "RulesNotice": "envs.errors",
    "UserError": "envs.errors",
    "advise": "eval.analysis.advice",
    "aec_env": "factories",
    "blunders": "eval.blunders.of_agent",
    "evaluate": "eval",
    "explain": "eval.explanation.explanation",
    "export_dataset": "eval.export.datasets",
    "make_agent": "agents",
    "make_env": "factories",
    "make_game": "envs.games",
    "make_sb3_vec": "factories",
    "make_tables": "factories",
    "rate": "eval.rating.rating",
    "review": "eval.blunders.of_replay",
    "solve": "eval.analysis.solutions",
    "study_tips": "eval.tips.study",
    "track": "train.tracking",
    "tune": "eval.tuning.search",
}
__all__ = list(_HOMES)
_MODULES = ("agents", "envs", "eval", "factories", "seeds", "train")

ENV_IDS: dict[str, str] = {}  # by the name of a game's family


def register_env_id(family: str, env_id: str) -> None:
    ENV_IDS[family] = env_id
    gymnasium.register(
        env_id,
        entry_point="pyragym.factories:gym_env",
        vector_entry_point="pyragym.factories:gym_vector_env",
        kwargs={"family": family},
    )


# Here and not in each game's description, since reading those would import Numba.
register_env_id("pyramid", "pyragym/Pyramid-v0")
register_env_id("tripeaks", "pyragym/TriPeaks-v0")
register_env_id("golf", "pyragym/Golf-v0")
register_env_id("black-hole", "pyragym/BlackHole-v0")
register_env_id("level", "pyragym/Level-v0")
register_env_id("drinking", "pyragym/PyramidDrinking-v0")


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, *_MODULES})
