"""Pyramid, for the network `cards`."""

from collections.abc import Mapping

import numpy as np

from pyragym import kit
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ROWS, SLOTS, SOURCES, STOCK_SIZE

_PARTNERS = np.append(1 << np.arange(kit.RANKS - 1)[::-1], 0)[None]  # a king has none
# Each column's slots from the top, padded with -1.
_COLUMNS = np.array(
    [[r * (r + 1) // 2 + c if r < ROWS else -1 for r in range(c, c + ROWS)] for c in range(ROWS)]
)
# The sources that each action names: pairs, kings, covering pairs, and then the draw and redeal.
_SOURCES = np.array(
    [*rules.PAIRS, *((source, -1) for source in (*range(SOURCES), *range(ROWS - 1), -1, -1))]
)
_FACTS = ("redeals_left", "idle_passes", "stock_size", "waste_size")


def read_cards(_game: kit.Game, fields: Mapping[str, kit.Array]) -> kit.Cards:
    layout = kit.ranks_in(fields["layout"], SLOTS)
    if "stock" in fields:
        most = kit.NO_RANK if "free" in fields else 1
        stock, waste = (kit.ranks_in(fields[name], STOCK_SIZE, most) for name in ("stock", "waste"))
    else:  # only their top cards are in sight
        stock, waste = np.hsplit(kit.ranks_in(fields["in_reach"][:, ROWS * kit.RANKS :], 2), 2)
    sources = np.full((len(layout), SOURCES + 1), -1)
    sources[:, :ROWS] = np.where(layout.T[_COLUMNS.T], _COLUMNS.T[..., None], -1).max(axis=0).T
    sources[:, ROWS:SOURCES] = SLOTS, SLOTS + stock.shape[1]
    return kit.Cards(
        piles=[kit.Pile(layout, rules.COVERS[None]), kit.stacked(stock), kit.stacked(waste)],
        partners=_PARTNERS,
        named=sources.take(_SOURCES, axis=1),
        by_rank=[fields["unseen"]] if "unseen" in fields else [],
        facts=[fields[name] for name in _FACTS if name in fields],
    )
