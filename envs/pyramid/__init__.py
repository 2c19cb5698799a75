"""Pyramid solitaire."""

from pyragym.envs.pyramid import appearance, observation, rules
from pyragym.envs.pyramid.position import PyramidMoves, PyramidPosition
from pyragym.envs.pyramid.rules import PyramidState
from pyragym.envs.solitaire.position import Notation
from pyragym.envs.solitaire.state import configure_with_redeals
from pyragym.kit import Option, Options, Solitaire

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


FAMILY = Solitaire(
    name="pyramid",
    rules_version=rules.RULES_VERSION,
    state=PyramidState,
    action_count=rules.ACTIONS,
    start=rules.start,
    step=rules.step,
    hide=rules.hide,
    taken_by=rules.removed_by,
    suits_matter=False,
    seen_places=rules.seen_places,
    options=OPTIONS,
    presets=PRESETS,
    configure=configure_with_redeals,
    encodings=observation.ENCODINGS,
    describe=appearance.describe,
    action_name=appearance.action_name,
    lay_out=appearance.lay_out,
    wording=appearance.WORDING,
    labels=appearance.LABELS,
    typed_moves=PyramidMoves,
    notation=lambda _: Notation(rules.LAYOUT, rules.STOCK_SIZE, PyramidPosition, rules.DRAW),
)
