"""Each learner's settings, with their ranges, meanings and plain defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import Field

from pyragym.agents.families import AGENTS
from pyragym.agents.neural.perceptron import WIDEST_LAYER
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.train.settings.checked import Checked

# The share of a run after which a near miss pays nothing.
CONSOLATION_ENDS = {"ppo": 0.5, "value": 0.25}

_MOST = 10**7
_NEWEST_ENCODING = max(len(agents.features) for agents in AGENTS.values())

Count = Annotated[int, Field(ge=1, le=_MOST, description=f"a whole number from 1 to {_MOST}")]
Times = Annotated[int, Field(ge=0, le=_MOST, description=f"a whole number from 0 to {_MOST}")]
Amount = Annotated[float, Field(ge=0, le=_MOST, description=f"a number from 0 to {_MOST}")]
Share = Annotated[float, Field(ge=0, le=1, description="a number from 0 to 1")]
Minutes = Annotated[float, Field(gt=0, le=_MOST, description="a number above 0")]
Lanes = Annotated[int, Field(ge=1, le=32, description="a whole number from 1 to 32")]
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


Observation = Annotated[
    Literal["float", "compact", "moves"], Field(description="float, compact or moves")
]

# The two learners share these.
_Budget = Annotated[Minutes, "The budget, unless minutes or steps are given."]
_Encoding = Annotated[Version, "The version of the move features, for the network moves."]
_Hidden = Annotated[Widths, "The widths of a built-in network's hidden layers."]
_Consolation = Annotated[Share, "The most that a near miss in a solitaire pays, at first."]
_Validations = Annotated[Times, "How often the run validates."]
_Keep = Annotated[
    Literal["best", "last"],
    Field(description="best or last"),
    "Which weights the run keeps: the best on validation, or the last validated.",
]
_ValidationDeals = Annotated[Count, "How many deals each validation plays."]


@dataclass(frozen=True)
class Settings(Checked):
    """For PPO."""

    minutes: _Budget = 2.0
    encoding: _Encoding = 1
    hidden: _Hidden = (64, 32)
    envs: Annotated[Count, "How many games are played side by side."] = 1024
    rollout_steps: Annotated[Count, "Steps in each game between updates."] = 16
    batch_size: Annotated[Count, "Steps in a minibatch."] = 1024
    # New games cost less than a second pass over old ones.
    epochs: Annotated[Count, "Passes over each rollout."] = 1
    gamma: Annotated[Share, "The discount."] = 1.0
    gae_lambda: Annotated[Share, "The lambda of generalised advantage estimation."] = 0.7
    learning_rate: Annotated[Amount, "Adam's, at first. It falls in a line to zero."] = 3e-3
    entropy: Annotated[Amount, "The weight of the entropy bonus, at first."] = 0.01
    final_entropy: Annotated[Amount, "The same at the end. It moves in a line."] = 0.0
    value_weight: Annotated[Amount, "The weight of the value loss."] = 5.0
    consolation: _Consolation = 0.0
    pool: Annotated[Names, "Self-play draws each opponent evenly from these."] = ()
    averaging: Annotated[Share, "The share of the kept weights that an update leaves alone."] = 0.0
    all_table_sizes: Annotated[Flag, "Spread self-play over tables of 2 to 8."] = False
    validations: _Validations = 6
    validation_deals: _ValidationDeals = 20_000
    observation: Annotated[Observation, "What mlp, or your own network, is given."] = "float"
    shaping: Annotated[Share, "The share of a solitaire's reward paid card by card, at first."] = (
        0.0
    )
    final_shaping: Annotated[Share, "The same at the end. It moves in a line."] = 0.0
    clip_range: Annotated[Amount, "How far an update may move the ratio of probabilities."] = 0.2
    gradient_norm: Annotated[Amount, "The length to which a longer gradient is clipped."] = 0.5
    keep: _Keep = "best"

    def __post_init__(self) -> None:
        super().__post_init__()
        # Advantages are scaled by their spread, and one alone has none.
        whole_number("batch_size", self.batch_size, 2)
        whole_number("envs times rollout_steps", self.envs * self.rollout_steps, 2, _MOST)


@dataclass(frozen=True)
class ValueSettings(Checked):
    minutes: _Budget = 2.0
    encoding: _Encoding = 3
    hidden: _Hidden = (64, 32)
    batch_size: Annotated[Count, "Moves in a batch, rounded up to whole games."] = 512
    td_lambda: Annotated[Share, "The lambda of TD(lambda)."] = 0.5
    learning_rate: Annotated[Amount, "At first. It falls in a line to comparing_rate."] = 1.5e-3
    exploration: Annotated[Share, "The share of moves made at random."] = 0.03
    consolation: _Consolation = 0.3
    decided: Annotated[Share, "A game this near to certain may be cut short."] = 0.002
    validations: _Validations = 2
    validation_deals: _ValidationDeals = 20_000
    comparing_from: Annotated[Share, "From this share of the run, close moves are compared."] = 0.5
    comparing_rate: Annotated[Amount, "The learning rate then. It falls in a line to zero."] = 2e-4
    comparing_batch_size: Annotated[Count, "The batch size then."] = 256
    comparison_weight: Annotated[Amount, "The weight of an error in two moves' gap."] = 20.0
    closeness: Annotated[Amount, "The usual gap of a compared pair, in standard deviations."] = (
        0.035
    )
    parallel_batches: Annotated[Lanes, "Batches in play at once, and so the most cores used."] = 4
    keep: _Keep = "best"
    solver_teaches: Annotated[Flag, "The solver marks lost positions that hide nothing."] = False
    all_table_sizes: ClassVar[bool] = False  # it learns only solitaires


AnySettings = Settings | ValueSettings
KINDS: dict[str, type[AnySettings]] = {"ppo": Settings, "value": ValueSettings}


_Kind = TypeVar("_Kind", bound=AnySettings)


def change_settings(settings: _Kind, changes: Mapping[str, Any]) -> _Kind:
    """Like `dataclasses.replace`, for names that come from a file."""
    names = {algo: [field.name for field in fields(kind)] for algo, kind in KINDS.items()}
    own, other = ("value", "ppo") if isinstance(settings, ValueSettings) else ("ppo", "value")
    for name in changes:
        if name in names[other] and name not in names[own]:
            raise UserError(f"{name} is a setting of {other}, and this run is {own}")
        one_of("setting", name, names[own])
    return replace(settings, **changes)
