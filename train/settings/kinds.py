"""Each learner's settings, with their ranges, meanings, plain defaults and spelling."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import numpy as np
from pydantic import ConfigDict, Field, ValidationError, field_validator
from pydantic.dataclasses import dataclass

from pyragym.agents.core.keywords import read_value
from pyragym.agents.neural.perceptron import WIDEST_LAYER
from pyragym.envs.errors import UserError, one_of, whole_number

_MOST = 10**7

Count = Annotated[int, Field(ge=1, le=_MOST)]
Amount = Annotated[float, Field(ge=0, le=_MOST)]
Share = Annotated[float, Field(ge=0, le=1)]
Widths = Annotated[tuple[Annotated[int, Field(ge=1, le=WIDEST_LAYER)], ...], Field(max_length=100)]

# The text at the end of each annotation is the setting's line in `--help` and in the manual.
_Minutes = Annotated[float, Field(gt=0, le=_MOST), "The budget, unless minutes or steps are given."]
_Encoding = Annotated[Count, "The tier of move features, from 1, for the network moves."]
_Hidden = Annotated[Widths, "The widths of a built-in network's hidden layers, or rounds."]
_Consolation = Annotated[Share, "The most that a near miss in a solitaire pays, at first."]
_Validations = Annotated[
    int, Field(ge=0, le=_MOST), "How often it validates, with a few more early."
]
_ValidationDeals = Annotated[Count, "How many deals each validation plays."]
_Keep = Annotated[
    Literal["best", "last"],
    "Which weights the run keeps: the best on validation, or the last validated.",
]

_STRICT = ConfigDict(strict=True, extra="forbid")  # so that True does not pass for 1


def _as_python(value: Any) -> Any:
    """Lists and NumPy's values are welcome, though the types are strict."""
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    return tuple(map(_as_python, value)) if isinstance(value, list | tuple) else value


class _RaisingUserErrors(type):
    """Bad input is a `UserError` all through the package, and pydantic has no setting for that."""

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        try:
            return super().__call__(*arguments, **keywords)
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:  # from `__post_init__`
                raise fault["ctx"]["error"] from None
            wanted = fault["msg"].replace("Input should", "must", 1)
            raise UserError(f"{fault['loc'][0]} {wanted}, not {fault['input']!r:.60}") from None


@dataclass(frozen=True, config=_STRICT)
class Settings(metaclass=_RaisingUserErrors):
    """The settings of PPO."""

    algo: ClassVar[str] = "ppo"
    _convert = field_validator("*", mode="before")(_as_python)

    minutes: _Minutes = 2.0
    encoding: _Encoding = 1
    hidden: _Hidden = (64, 32)
    envs: Annotated[Count, "How many games are played side by side."] = 1024
    rollout_steps: Annotated[Count, "Steps in each game between updates."] = 16
    # Advantages are scaled by their spread, and one alone has none.
    batch_size: Annotated[int, Field(ge=2, le=_MOST), "Steps in a minibatch."] = 1024
    # New games cost less than a second pass over old ones.
    epochs: Annotated[Count, "Passes over each rollout."] = 1
    gamma: Annotated[Share, "The discount."] = 1.0
    gae_lambda: Annotated[Share, "The lambda of generalised advantage estimation."] = 0.7
    learning_rate: Annotated[Amount, "Adam's, at first. It falls in a line to zero."] = 3e-3
    entropy: Annotated[Amount, "The weight of the entropy bonus, at first."] = 0.01
    final_entropy: Annotated[Amount, "The same at the end. It moves in a line."] = 0.0
    value_weight: Annotated[Amount, "The weight of the value loss."] = 5.0
    consolation: _Consolation = 0.0
    pool: Annotated[
        tuple[str, ...],
        Field(max_length=100),
        "Self-play draws each opponent evenly from these. With none it learns in every seat.",
    ] = ()
    averaging: Annotated[Share, "The share of the kept weights that an update leaves alone."] = 0.0
    magnet: Annotated[Amount, "The weight of the policy's KL divergence from the kept weights."] = (
        0.0
    )
    all_table_sizes: Annotated[bool, "Spread self-play over tables of 2 to 8."] = False
    validations: _Validations = 6
    validation_deals: _ValidationDeals = 20_000
    observation: Annotated[str, "What any network but moves is given."] = "float"
    shaping: Annotated[Share, "The share of a solitaire's reward paid card by card, at first."] = (
        0.0
    )
    final_shaping: Annotated[Share, "The same at the end. It moves in a line."] = 0.0
    clip_range: Annotated[Amount, "How far an update may move the ratio of probabilities."] = 0.2
    gradient_norm: Annotated[Amount, "The length to which a longer gradient is clipped."] = 0.5
    keep: _Keep = "best"
    overlap: Annotated[bool, "Collect the next rollout while learning from this one."] = False
    parallel_batches: Annotated[
        int, Field(ge=1, le=32), "Minibatches for each step of Adam, each on a core of its own."
    ] = 1

    def __post_init__(self) -> None:
        whole_number("envs times rollout_steps", self.envs * self.rollout_steps, 2, _MOST)


@dataclass(frozen=True, config=_STRICT)
class ValueSettings(metaclass=_RaisingUserErrors):
    """The settings of value learning."""

    algo: ClassVar[str] = "value"
    pool: ClassVar[tuple[str, ...]] = ()  # it learns only solitaires
    all_table_sizes: ClassVar[bool] = False
    _convert = field_validator("*", mode="before")(_as_python)

    minutes: _Minutes = 2.0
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
    parallel_batches: Annotated[
        int, Field(ge=1, le=32), "Batches in play at once, and so the most cores used."
    ] = 4
    keep: _Keep = "best"
    solver_teaches: Annotated[bool, "The solver marks lost positions that hide nothing."] = False


AnySettings = Settings | ValueSettings
KINDS: dict[str, type[AnySettings]] = {kind.algo: kind for kind in (Settings, ValueSettings)}

_Kind = TypeVar("_Kind", bound=AnySettings)


def change_settings(settings: _Kind, changes: Mapping[str, Any]) -> _Kind:
    """Like `dataclasses.replace`, for names that come from a user."""
    own = dataclasses.asdict(settings)
    for name in changes:
        for algo, kind in KINDS.items():
            if name not in own and name in dataclasses.asdict(kind()):
                raise UserError(f"{name} is a setting of {algo}, and this run is {settings.algo}")
        one_of("setting", name, own)
    return dataclasses.replace(settings, **changes)


def read_changes(items: Iterable[str]) -> dict[str, Any]:
    """From what `--set` was given, each as KEY=VALUE. A list is written with commas."""
    defaults, changes = asdict(Settings()) | asdict(ValueSettings()), {}
    for item in items:
        name, equals, text = (part.strip() for part in item.partition("="))
        if not equals:
            raise UserError(f"write a setting as KEY=VALUE, not {item!r:.60}")
        name = one_of("setting", name.replace("-", "_"), defaults)
        if name in changes:
            raise UserError(f"the setting {name} is given twice")
        if isinstance(defaults[name], tuple):
            parts = (part.strip() for part in text.strip("[]()").split(","))
            changes[name] = tuple(read_value(name, part) for part in parts if part)
        else:
            changes[name] = read_value(name, text)
    return changes


def spell_setting(name: str, value: object) -> str:
    if isinstance(value, tuple):
        return f"{name}={','.join(map(str, value))}"
    return f"{name}={value:g}" if isinstance(value, float) else f"{name}={str(value).lower()}"


def describe_settings(kind: type[AnySettings]) -> list[tuple[str, str]]:
    """Each one with its default, and its meaning."""
    return [
        (spell_setting(name, default), kind.__annotations__[name].__metadata__[-1])
        for name, default in asdict(kind()).items()
    ]
