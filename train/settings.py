"""The settings of a run, with defaults tuned on validation deals for each game."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

from pyragym.agents.perceptron import WIDEST_LAYER
from pyragym.envs.drinking.options import SMALL
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game

# In a pool: the policy as it is now, and as it was at some earlier time.
LATEST, SNAPSHOT = "latest", "snapshot"

# The share of a run after which a near miss pays nothing.
CONSOLATION_ENDS = {"ppo": 0.5, "value": 0.25}


@dataclass(frozen=True)
class Settings:
    """For PPO."""

    minutes: float = 2.0  # the budget when none is given
    encoding: int = 1  # the version of the move features
    hidden: tuple[int, ...] = (64, 32)
    envs: int = 1024
    rollout_steps: int = 16  # for each env, between updates
    batch_size: int = 1024
    epochs: int = 1  # new games cost less than a second pass over old ones
    gamma: float = 1.0
    gae_lambda: float = 0.7
    learning_rate: float = 3e-3  # falls in a line to zero
    entropy: float = 0.01  # falls in a line to `final_entropy`
    final_entropy: float = 0.0
    value_weight: float = 5.0
    consolation: float = 0.0  # the most that a near miss in a solitaire pays, at first
    pool: tuple[str, ...] = ()  # self-play draws each opponent evenly from these
    averaging: float = 0.0  # the share of the kept weights that each update leaves as it was
    all_table_sizes: bool = False
    validations: int = 6
    validation_deals: int = 20_000


@dataclass(frozen=True)
class ValueSettings:
    minutes: float = 2.0
    encoding: int = 3
    hidden: tuple[int, ...] = (64, 32)
    batch_size: int = 512  # moves, rounded up to whole games
    td_lambda: float = 0.5
    learning_rate: float = 1.5e-3  # falls in a line to `comparing_rate`
    exploration: float = 0.03  # the share of moves made at random
    consolation: float = 0.3  # the most that a near miss pays, at first
    decided: float = 0.002  # a game this near to certain may be cut short
    validations: int = 2
    validation_deals: int = 20_000
    comparing_from: float = 0.5  # the share of the run after which close moves are also compared
    comparing_rate: float = 2e-4  # the learning rate then; it falls in a line to zero
    comparing_batch_size: int = 256
    comparison_weight: float = 20.0  # of an error in the gap between two moves
    closeness: float = 0.035  # the usual gap of a compared pair, in standard deviations of a game


_TRIPEAKS = Settings()
_PYRAMID = Settings(minutes=10.0, consolation=0.3, validations=4, validation_deals=100_000)
_BLUFF = Settings(
    minutes=5.0,
    envs=2048,
    rollout_steps=8,
    gamma=0.98,  # later cards swamp the effect of a move, though a reputation lasts
    gae_lambda=0.7,
    entropy=0.05,
    final_entropy=0.02,
    value_weight=0.01,
    pool=(LATEST, LATEST, SNAPSHOT, "tips", "mixed", "odds"),
    validations=3,
    validation_deals=2000,
)
_QUICK = replace(
    _BLUFF,
    minutes=2.0,
    gamma=1.0,
    gae_lambda=0.8,
    entropy=0.01,
    final_entropy=0.0,
    value_weight=1.0,
    pool=(LATEST, SNAPSHOT, "tips", "spread", "pile-on", "retaliate"),
)
# An equilibrium answers itself, not the scripted players, and needs entropy to stay mixed.
_SMALL = replace(
    _BLUFF,
    minutes=3.0,
    envs=1024,
    rollout_steps=4,
    learning_rate=1.5e-3,
    gamma=1.0,
    gae_lambda=0.8,
    entropy=0.3,
    final_entropy=0.1,
    value_weight=0.1,
    averaging=0.995,  # self-play circles an equilibrium, and the average lies nearer to it
    pool=(LATEST,),
    validations=12,
)


_PYRAMID_VALUE = ValueSettings(comparison_weight=10.0, comparing_batch_size=1024, closeness=0.05)


def default_value_settings(game: Game) -> ValueSettings:
    if game.family.name == "pyramid" and game.options["redeals"] == 0:  # wins are rare
        return replace(_PYRAMID_VALUE, decided=0.001, validation_deals=50_000)
    if game.family.name == "pyramid":
        return replace(_PYRAMID_VALUE, validation_deals=5000)
    return ValueSettings(
        hidden=(128, 32), learning_rate=1e-3, comparing_rate=3e-4, validation_deals=10_000
    )


def default_settings(game: Game, self_play: bool = True) -> Settings:
    if game.is_solitaire:
        return _PYRAMID if game.family.name == "pyramid" else _TRIPEAKS
    if game.options["mode"] == "quick":
        settings = _QUICK
    else:
        settings = _SMALL if game.preset == SMALL else _BLUFF
    if self_play:
        return settings
    # Against fixed opponents nothing is gained by staying unpredictable.
    return replace(settings, minutes=2.0, entropy=0.02, final_entropy=0.0, pool=())


def settings_for(game: Game, algo: str, against: Any = None) -> Settings | ValueSettings:
    if one_of("algorithm", algo, ("ppo", "value")) == "ppo":
        return default_settings(game, self_play=against is None)
    if not game.is_solitaire or against is not None:
        raise UserError("value learning is for a solitaire, with no opponents; use ppo")
    return default_value_settings(game)


_Kind = TypeVar("_Kind", bound=Settings | ValueSettings)
_SHARES = ("gamma", "gae_lambda", "td_lambda", "averaging", "exploration", "decided", "consolation")
_MOST_COUNT = 10**7


def change_settings(settings: _Kind, changes: Mapping[str, Any]) -> _Kind:
    """With values from a file, each checked against the kind of its default."""
    defaults = asdict(settings)
    checked = {
        name: _check(name, value, defaults[one_of("setting", name, defaults)])
        for name, value in changes.items()
    }
    return replace(settings, **checked)


def _check(name: str, value: Any, default: Any) -> Any:
    if isinstance(default, tuple):
        if not isinstance(value, list) or len(value) > 100:
            raise UserError(f"{name} must be a list of up to 100 items, not {value!r:.60}")
        if name == "hidden":
            return tuple(whole_number("a hidden layer", size, 1, WIDEST_LAYER) for size in value)
        return tuple(map(str, value))
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise UserError(f"{name} must be true or false, not {value!r:.60}")
        return value
    if isinstance(default, int):
        return whole_number(name, value, 1, _MOST_COUNT)
    most = 1 if name in (*_SHARES, "comparing_from") else _MOST_COUNT
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise UserError(f"{name} must be a number from 0 to {most}, not {value!r:.60}")
    return float(value)
