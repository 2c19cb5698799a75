"""TriPeaks solitaire."""

from pyragym.envs.family import Family
from pyragym.envs.jit import Array, State, States
from pyragym.envs.options import Option, Options, with_defaults
from pyragym.envs.tripeaks import observation, rules, text

OPTIONS = (Option("wrap", False), Option("must_remove", False))
PRESETS: dict[str, Options] = {"tripeaks": {}, "tripeaks-wrap": {"wrap": True}}


def _configure(state: State, options: Options) -> None:
    for name, value in options.items():
        state[name] = value


def _endings(states: States) -> dict[str, Array]:
    return {
        "is_success": states["cards_left"] == 0,
        "cards_left": states["cards_left"].astype(int),
        "longest_run": states["longest_run"].astype(int),
    }


FAMILY = Family(
    name="tripeaks",
    rules=rules,
    options=OPTIONS,
    presets=PRESETS,
    encodings=observation.ENCODINGS,
    resolve=lambda preset, changes: with_defaults(OPTIONS, {**PRESETS[preset], **changes}),
    configure=_configure,
    endings=_endings,
    draw=text.draw,
    action_name=text.action_name,
)
