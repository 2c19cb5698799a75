"""What the counts of the ranks alone allow, whatever lies on what.

Every layout card needs a card of its own to go on, one rank up or down. `demand` counts the layout
cards by rank, and `supply` the cards that may yet be the waste top. Sets of ranks are bit masks.
"""

from pyragym.envs.updown.rules import HIGHER, LOWER
from pyragym.kit import KING, RANKS, Array, inline

RANK_TABLE_SIZE = 16  # of an array by rank, with zeros for the ranks that do not exist
ALL_RANKS = (1 << (KING + 1)) - 2


@inline
def neighbours(ranks: int, wrap: bool) -> int:
    around = ranks << 1 | ranks >> 1
    if wrap:
        around |= ranks >> (KING - 1) & 2 | (ranks & 2) << (KING - 1)
    return around & ALL_RANKS


@inline
def is_short_of_cards(demand: Array, supply: Array, wrap: bool) -> bool:
    """Ranks two apart compete for the rank between them, so they are served in that order."""
    rank, spare = 1, supply[LOWER[int(wrap), 1]]
    for _ in range(2 * RANKS if wrap else RANKS):  # round a circle, a shortage can start anywhere
        above = supply[HIGHER[int(wrap), rank]]
        spare = min(spare + above - demand[rank], above)
        if spare < 0:
            return True
        if rank == KING and not wrap:
            spare = supply[1]
        rank = rank + 2 if rank + 2 <= KING else rank + 2 - RANKS
    return False


@inline
def is_cut_off(ranks: int, starts: int, wrap: bool) -> bool:
    """Whether a run from one of the ranks `starts` can never get to one of the layout's `ranks`."""
    reached, frontier = 0, starts
    while frontier:
        frontier = neighbours(frontier, wrap) & ranks & ~reached
        reached |= frontier
    return reached != ranks
