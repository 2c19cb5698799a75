"""Pyramid solitaire."""

from pyragym.envs.compiled.jit import State
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.family import Family
from pyragym.envs.core.options import Option, Options, with_defaults
from pyragym.envs.pyramid import observation, rules, text
from pyragym.envs.solitaire.rules import write_ending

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


FAMILY = Family(
    name="pyramid",
    rules=rules,
    options=OPTIONS,
    presets=PRESETS,
    encodings=observation.ENCODINGS,
    resolve=lambda preset, changes: with_defaults(OPTIONS, {**PRESETS[preset], **changes}),
    configure=_configure,
    endings=Endings(("cards_left",), ("is_success",), write_ending),
    describe=text.describe,
    action_name=text.action_name,
)
