# lazy_loader reads this list, and so do type checkers.
from . import agents as agents
from . import eval as eval
from . import jax as jax
from . import kit as kit
from . import seeds as seeds
from . import train as train
from .agents import make_agent as make_agent
from .agents.core.answers import AgentFailure as AgentFailure
from .agents.custom.open_spiel import open_spiel_game as open_spiel_game
from .agents.text.env import TextEnv as TextEnv
from .envs.adapters.dict_observation import DictObservation as DictObservation
from .envs.errors import RulesNotice as RulesNotice
from .envs.errors import UserError as UserError
from .envs.games import make_game as make_game
from .envs.level_sets import random_levels as random_levels
from .envs.plug_ins import register_game as register_game
from .eval.analysis.advice import advise as advise
from .eval.analysis.nash_conv import nash_conv as nash_conv
from .eval.analysis.positions import export_positions as export_positions
from .eval.analysis.solutions import solve as solve
from .eval.benchmark.run import benchmark as benchmark
from .eval.blunders.of_agent import blunders as blunders
from .eval.blunders.of_replay import review as review
from .eval.checking import check_game as check_game
from .eval.explanation.explanation import explain as explain
from .eval.export import export_dataset as export_dataset
from .eval.matches.evaluation import evaluate as evaluate
from .eval.rating.rating import rate as rate
from .eval.tips import study_tips as study_tips
from .eval.tuning.search import tune as tune
from .factories import aec_env as aec_env
from .factories import make_env as make_env
from .factories import make_sb3_vec as make_sb3_vec
from .factories import make_tables as make_tables
from .train.exploit import exploit as exploit
from .train.tracking import track as track

ENV_IDS: dict[str, str]
__version__: str
