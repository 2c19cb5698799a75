"""Pyramid solitaire."""

from pyragym.envs.family import Family
from pyragym.envs.jit import Array, State, States
from pyragym.envs.options import Option, Options, with_defaults
from pyragym.envs.pyramid import observation, rules, text

OPTIONS = (
    Option("relaxed", False),
    Option("redeals", 0, (*range(10), "unlimited")),
    Option("covering_pairs", False),
    Option("draw", 1, (1, 3)),
    Option("open_stock", True),
    Option("must_remove", False),
)
PRESETS: dict[str, Options] = {
    "pyramid": {},
    "pyramid-forced": {"must_remove": True},
    "pyramid-relaxed": {"relaxed": True},
    "pyramid-covering": {"covering_pairs": True},
    "pyramid-redeal": {"redeals": 2},
    "pyramid-microsoft": {"relaxed": True, "redeals": 2},
    "tuts-tomb": {"relaxed": True, "draw": 3, "open_stock": False, "redeals": "unlimited"},
}


def _configure(state: State, options: Options) -> None:
    for name, value in options.items():
        state[name] = rules.UNLIMITED if value == "unlimited" else value


def _endings(states: States) -> dict[str, Array]:
    return {"is_success": states["cards_left"] == 0, "cards_left": states["cards_left"].astype(int)}


FAMILY = Family(
    name="pyramid",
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
