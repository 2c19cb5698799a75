"""Klondike."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pyragym.envs.klondike import appearance, observation, rules
from pyragym.envs.klondike.moves import KlondikeMoves
from pyragym.envs.klondike.rules import PILES, KlondikeState
from pyragym.envs.solitaire.state import configure_with_redeals
from pyragym.kit import DECK_SIZE, Option, Options, Piles, Solitaire, UserError, bit_indices

OPTIONS = (
    Option("draw", 3, (1, 3)),
    Option("redeals", "unlimited", (*range(10), "unlimited")),
    Option("spread_stock", True),
)
PRESETS: dict[str, Options] = {
    "klondike": {},
    "klondike-draw1": {"draw": 1},
    "klondike-classic": {"spread_stock": False},
}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Klondike(Solitaire[KlondikeState]):
    def resolve(self, preset: str, changes: Mapping[str, Any]) -> Options:
        options = super().resolve(preset, changes)
        if options["spread_stock"] and options["redeals"] != "unlimited":
            raise UserError(
                "a spread stock needs unlimited redeals; add spread_stock=false, or play "
                "klondike-classic"
            )
        return options


def _pysol_order() -> tuple[int, ...]:
    """PySolFC deals row by row from the right: first the face-down cards, then the last ones."""
    piles = [bit_indices(places) for places in rules.PILE_PLACES[::-1]]
    face_down = [pile[row] for row in range(PILES) for pile in piles if row < len(pile) - 1]
    return (*face_down, *(pile[-1] for pile in piles), *range(rules.FIRST_STOCK, DECK_SIZE))


FAMILY = _Klondike(
    name="klondike",
    state=KlondikeState,
    action_count=rules.ACTIONS,
    start=rules.start,
    step=rules.step,
    hide=rules.hide,
    seen_places=rules.seen_places,
    options=OPTIONS,
    presets=PRESETS,
    configure=configure_with_redeals,
    encodings=observation.ENCODINGS,
    describe=appearance.describe,
    action_name=appearance.action_name,
    taken_by=appearance.taken_by,
    put_on=appearance.put_on,
    lay_out=appearance.lay_out,
    wording=appearance.WORDING,
    labels=appearance.LABELS,
    typed_moves=KlondikeMoves,
    piles=Piles(tuple(range(1, PILES + 1)), _pysol_order()),
)
