"""TriPeaks: the solitaire in which a card goes on one that is a rank up or down."""

from pyragym.envs.compiled.jit import Array, inline
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.options import Option, Options
from pyragym.envs.solitaire import scoring
from pyragym.envs.solitaire.family import Notation, Solitaire
from pyragym.envs.updown import observation, rules, scene, text
from pyragym.envs.updown.position import TriPeaksMoves, TriPeaksPosition
from pyragym.envs.updown.rules import TriPeaksState

OPTIONS = (Option("wrap", False), Option("must_remove", False))
PRESETS: dict[str, Options] = {"tripeaks": {}, "tripeaks-wrap": {"wrap": True}}


@inline
def _write_ending(state: TriPeaksState, row: int, counts: Array, flags: Array) -> None:
    scoring.write_ending(state, row, counts, flags)
    counts[1, row, 0] = state.longest_run


FAMILY = Solitaire(
    name="tripeaks",
    rules_version=rules.RULES_VERSION,
    state_dtype=rules.STATE,
    action_count=rules.ACTIONS,
    first_draw=rules.DRAW,
    start=rules.start,
    step=rules.step,
    hide=rules.hide,
    legal_actions=rules.legal_actions,
    removed_by=rules.removed_by,
    seen_places=rules.seen_places,
    options=OPTIONS,
    presets=PRESETS,
    encodings=observation.ENCODINGS,
    endings=Endings(("cards_left", "longest_run"), ("is_success",), _write_ending),
    describe=text.describe,
    action_name=text.action_name,
    lay_out=scene.lay_out,
    notation=Notation(rules.LAYOUT, rules.STOCK_SIZE, TriPeaksPosition, TriPeaksMoves),
)
