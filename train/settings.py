"""The settings of a run. Each game's folder under agents/ changes some of these defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import Field

from pyragym.agents.core.family import LATEST as LATEST
from pyragym.agents.core.family import SNAPSHOT as SNAPSHOT
from pyragym.agents.families import AGENTS, agents_for
from pyragym.agents.neural.perceptron import WIDEST_LAYER
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import suite_deals
from pyragym.train.checked import Checked

# The share of a run after which a near miss pays nothing.
CONSOLATION_ENDS = {"ppo": 0.5, "value": 0.25}

_MOST = 10**7
_NEWEST_ENCODING = max(len(agents.features) for agents in AGENTS.values())

Count = Annotated[int, Field(ge=1, le=_MOST, description=f"a whole number from 1 to {_MOST}")]
Times = Annotated[int, Field(ge=0, le=_MOST, description=f"a whole number from 0 to {_MOST}")]
Amount = Annotated[float, Field(ge=0, le=_MOST, description=f"a number from 0 to {_MOST}")]
Share = Annotated[float, Field(ge=0, le=1, description="a number from 0 to 1")]
Minutes = Annotated[float, Field(gt=0, le=_MOST, description="a number above 0")]
Flag = Annotated[bool, Field(description="true or false")]
Names = Annotated[tuple[str, ...], Field(max_length=100, description="a list of up to 100 names")]
Version = Annotated[
    int,
    Field(ge=1, le=_NEWEST_ENCODING, description=f"a version from 1 to {_NEWEST_ENCODING}"),
]
Widths = Annotated[
    tuple[Annotated[int, Field(ge=1, le=WIDEST_LAYER)], ...],
    Field(max_length=100, description=f"a list of whole numbers from 1 to {WIDEST_LAYER}"),
]


@dataclass(frozen=True)
class Settings(Checked):
    """For PPO."""

    minutes: Minutes = 2.0  # the budget when none is given
    encoding: Version = 1  # of the move features
    hidden: Widths = (64, 32)
    envs: Count = 1024
    rollout_steps: Count = 16  # for each env, between updates
    batch_size: Count = 1024
    epochs: Count = 1  # new games cost less than a second pass over old ones
    gamma: Share = 1.0
    gae_lambda: Share = 0.7
    learning_rate: Amount = 3e-3  # falls in a line to zero
    entropy: Amount = 0.01  # falls in a line to `final_entropy`
    final_entropy: Amount = 0.0
    value_weight: Amount = 5.0
    consolation: Share = 0.0  # the most that a near miss in a solitaire pays, at first
    pool: Names = ()  # self-play draws each opponent evenly from these
    averaging: Share = 0.0  # the share of the kept weights that each update leaves as it was
    all_table_sizes: Flag = False
    validations: Times = 6
    validation_deals: Count = 20_000

    def __post_init__(self) -> None:
        super().__post_init__()
        # Advantages are scaled by their spread, and one alone has none.
        whole_number("batch_size", self.batch_size, 2)
        whole_number("envs times rollout_steps", self.envs * self.rollout_steps, 2, _MOST)


@dataclass(frozen=True)
class ValueSettings(Checked):
    minutes: Minutes = 2.0
    encoding: Version = 3
    hidden: Widths = (64, 32)
    batch_size: Count = 512  # moves, rounded up to whole games
    td_lambda: Share = 0.5
    learning_rate: Amount = 1.5e-3  # falls in a line to `comparing_rate`
    exploration: Share = 0.03  # the share of moves made at random
    consolation: Share = 0.3  # the most that a near miss pays, at first
    decided: Share = 0.002  # a game this near to certain may be cut short
    validations: Times = 2
    validation_deals: Count = 20_000
    comparing_from: Share = 0.5  # the share of the run after which close moves are also compared
    comparing_rate: Amount = 2e-4  # the learning rate then; it falls in a line to zero
    comparing_batch_size: Count = 256
    comparison_weight: Amount = 20.0  # of an error in the gap between two moves
    closeness: Amount = 0.035  # the usual gap of a compared pair, in standard deviations of a game
    all_table_sizes: ClassVar[bool] = False  # it learns only solitaires


KINDS: dict[str, type[Settings | ValueSettings]] = {"ppo": Settings, "value": ValueSettings}


def default_value_settings(game: Game) -> ValueSettings:
    return ValueSettings(**agents_for(game).value_settings(game))


def default_settings(game: Game, self_play: bool = True) -> Settings:
    settings = Settings(**agents_for(game).ppo_settings(game))
    if self_play or game.is_solitaire:
        return settings
    # Against fixed opponents nothing is gained by staying unpredictable.
    return replace(settings, minutes=2.0, entropy=0.02, final_entropy=0.0, pool=())


_Kind = TypeVar("_Kind", bound=Settings | ValueSettings)


def change_settings(settings: _Kind, changes: Mapping[str, Any]) -> _Kind:
    """Like `dataclasses.replace`, for names that come from a file."""
    for name in changes:
        one_of("setting", name, [field.name for field in fields(settings)])
    return replace(settings, **changes)


def settings_for(
    game: Game,
    algo: str | None,
    against: Any = None,
    given: Settings | ValueSettings | None = None,
) -> Settings | ValueSettings:
    """The `given` settings, if they suit the algorithm and the game, or else the defaults."""
    if not isinstance(given, Settings | ValueSettings | None):
        raise UserError(f"settings must be a Settings or a ValueSettings, not {given!r:.60}")
    own_algo = "value" if isinstance(given, ValueSettings) else "ppo"
    algo = own_algo if algo is None else one_of("algorithm", algo, KINDS)
    if given is not None and algo != own_algo:
        raise UserError(
            f"these are the settings of a {own_algo} run, so its algorithm cannot be {algo}"
        )
    if algo == "value" and (not game.is_solitaire or against is not None):
        raise UserError("value learning is for a solitaire, with no opponents; use ppo")
    if not agents_for(game).features:
        raise UserError(f"{game} has no move features, which a network needs")
    if given is not None:
        check_settings(given, game, against)
        return given
    if algo == "value":
        return default_value_settings(game)
    return default_settings(game, self_play=against is None)


def check_settings(settings: Settings | ValueSettings, game: Game, against: Any) -> None:
    """What the settings alone cannot know."""
    newest = len(agents_for(game).features)
    if settings.encoding > newest:
        raise UserError(
            f"encoding, in {game}, must be a whole number from 1 to {newest}, not "
            f"{settings.encoding}; default_value_settings(game) has the game's own defaults"
        )
    suite_deals(game, "validation", settings.validation_deals)
    is_self_play = not game.is_solitaire and against is None
    if isinstance(settings, Settings) and is_self_play and not settings.pool:
        raise UserError(f"self-play needs a pool, such as {default_settings(game).pool}")
