"""TriPeaks and its relatives, for the network `cards`."""

from collections.abc import Mapping

import numpy as np

from pyragym import kit
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.envs.updown.level_files import MOST_COLUMNS

_RANKS = np.arange(kit.RANKS)
# Without wrap, and with it.
_NEIGHBOURS = np.array(
    [
        (2 << _RANKS | 1 << _RANKS >> 1) % 2**kit.RANKS,
        1 << np.roll(_RANKS, 1) | 1 << np.roll(_RANKS, -1),
    ]
)


def read_cards(game: kit.Game, fields: Mapping[str, kit.Array]) -> kit.Cards:
    slots = game.action_count - 1
    ranks = kit.ranks_in(fields["layout"], slots)
    if "face_down" in fields:
        ranks[fields["face_down"] > 0] = kit.NO_RANK
    if "row" in fields:  # a level, which the observation describes
        covers = _covers_on_levels(ranks, fields)
        partners = _NEIGHBOURS[(fields["wrap"][:, 0] > 0).astype(int)]
    else:
        covers, partners = (
            game.notation.layout.covers[None],
            _NEIGHBOURS[[int(game.options["wrap"])]],
        )
        partners[0, -1] *= not game.options.get("dead_king")  # nothing may go on a dead king
    return kit.Cards(
        piles=[kit.Pile(ranks, covers), kit.Pile(kit.ranks_in(fields["waste_top"], 1))],
        partners=partners,
        named=np.append(np.arange(slots), -1)[None, :, None],
        by_rank=[fields["unseen"]] if "unseen" in fields else [],
        facts=[fields[name] for name in ("stock_size", "must_remove") if name in fields],
    )


def _covers_on_levels(ranks: kit.Array, fields: Mapping[str, kit.Array]) -> kit.Array:
    units = (MOST_SLOTS - 1, MOST_COLUMNS - 1, MOST_SLOTS - 1) if "fits" in fields else (1, 1, 1)
    rows, columns, beneath = (
        kit.ranks_in(fields[name], MOST_SLOTS, unit)
        for name, unit in zip(("row", "column", "beneath"), units, strict=True)
    )
    covers = np.zeros(ranks.shape, np.int64)
    _find_covers(ranks, rows, columns, beneath, covers)
    return covers


@kit.entry
def _find_covers(
    ranks: kit.Array, rows: kit.Array, columns: kit.Array, beneath: kit.Array, covers: kit.Array
) -> None:
    """Of two cards that touch, the upper has more cards beneath it. Slots are in reading order."""
    for game in range(len(ranks)):
        for slot in range(MOST_SLOTS):
            for other in range(slot + 1, MOST_SLOTS if ranks[game, slot] else 0):
                rows_apart = rows[game, other] - rows[game, slot]
                if not 0 <= rows_apart <= 1:
                    break
                if rows_apart and abs(columns[game, other] - columns[game, slot]) <= 1:
                    if beneath[game, other] > beneath[game, slot]:
                        covers[game, slot] |= 1 << other
                    else:
                        covers[game, other] |= 1 << slot
