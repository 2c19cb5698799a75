"""The Pyramid drinking game."""

from collections.abc import Mapping, Sequence
from typing import Any

from pyragym.envs.core.family import Family
from pyragym.envs.core.options import Options
from pyragym.envs.drinking import (
    history,
    observation,
    options,
    payoffs,
    resampling,
    rules,
    scene,
    scorecard,
    state,
    text,
)
from pyragym.envs.drinking.state import TableState


class _Drinking(Family):
    def resolve(self, preset: str, changes: Mapping[str, Any]) -> Options:
        return options.resolve(preset, changes)

    def tell_move(self, view: TableState, action: int, names: Sequence[str]) -> str:
        return text.Narrator(view, names).move(action)


FAMILY = _Drinking(
    name="drinking",
    rules_version=rules.RULES_VERSION,
    state_dtype=state.STATE,
    action_count=state.ACTIONS,
    start=rules.start,
    step=rules.step,
    forfeit=rules.forfeit,
    hide=rules.hide,
    resample=resampling.resample,
    payoff=payoffs.payoff,
    options=options.OPTIONS,
    presets=options.PRESETS,
    configure=options.configure,
    encodings=observation.ENCODINGS,
    endings=history.endings,
    scorecard=scorecard.SCORECARD,
    describe=text.describe,
    action_name=text.action_name,
    lay_out=scene.lay_out,
)
