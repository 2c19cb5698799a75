"""The Pyramid drinking game."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyragym.envs.core.state import offset_of
from pyragym.envs.drinking import (
    history,
    observation,
    options,
    payoffs,
    resampling,
    rules,
    scorecard,
    state,
    tabletop,
    text,
    wording,
)
from pyragym.envs.drinking.state import DrinkingState
from pyragym.kit import Array, Options, TableGame


class _Drinking(TableGame[DrinkingState]):
    def resolve(self, preset: str, changes: Mapping[str, Any]) -> Options:
        return options.resolve(preset, changes)

    def tell_move(self, view: DrinkingState, action: int, names: Sequence[str]) -> str:
        return text.Narrator(view, names).move(action)


def _whereabouts(table: DrinkingState) -> Array:
    """Each hand in its real order, the pyramid, and the reserve from its top."""
    reserve = np.pad(table.cards[table.reserve :], (0, table.reserve))
    return np.concatenate([table.hands[: table.players].ravel(), table.pyramid, reserve])


FAMILY = _Drinking(
    name="drinking",
    rules_version=rules.RULES_VERSION,
    state=DrinkingState,
    busy_bytes=offset_of(state.STATE, state.HISTORY),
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
    whereabouts=_whereabouts,
    describe=text.describe,
    action_name=text.action_name,
    lay_out=text.lay_out,
    prompts=tabletop.PROMPTS,
    wording=wording.WORDING,
    labels=wording.LABELS,
)
begin_game, play_move = FAMILY.begin, FAMILY.play  # for kernels
