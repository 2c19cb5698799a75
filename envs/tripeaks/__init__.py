"""TriPeaks solitaire."""

from pyragym.envs.compiled.jit import Array, State, inline
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.family import Family
from pyragym.envs.core.options import Option, Options, with_defaults
from pyragym.envs.solitaire import rules as solitaire
from pyragym.envs.tripeaks import observation, rules, text

OPTIONS = (Option("wrap", False), Option("must_remove", False))
PRESETS: dict[str, Options] = {"tripeaks": {}, "tripeaks-wrap": {"wrap": True}}


def _configure(state: State, options: Options) -> None:
    for name, value in options.items():
        state[name] = value


@inline
def _write_ending(state: State, row: int, counts: Array, flags: Array) -> None:
    solitaire.write_ending(state, row, counts, flags)
    counts[1, row, 0] = state.longest_run


FAMILY = Family(
    name="tripeaks",
    rules=rules,
    options=OPTIONS,
    presets=PRESETS,
    encodings=observation.ENCODINGS,
    resolve=lambda preset, changes: with_defaults(OPTIONS, {**PRESETS[preset], **changes}),
    configure=_configure,
    endings=Endings(("cards_left", "longest_run"), ("is_success",), _write_ending),
    describe=text.describe,
    action_name=text.action_name,
)
