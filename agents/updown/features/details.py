"""The third tier: the details that tell close moves apart.

It ties ranks to places: what each unseen card would really uncover, and which covers go together.
"""

import numpy as np

from pyragym.agents.core.features import (
    Axis,
    Feature,
    Record,
    capped_axis,
    count_axis,
)
from pyragym.agents.updown.chains import LONGEST_CHAIN, best_run, best_runs
from pyragym.agents.updown.features.supply import supply_of, unseen_of
from pyragym.agents.updown.features.tripeaks_layout import COVERS, count_free
from pyragym.agents.updown.ranks import RANK_TABLE_SIZE
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.solitaire.state import count_unseen
from pyragym.envs.updown import rules
from pyragym.envs.updown.rules import HIGHER, LOWER
from pyragym.envs.updown.state import NO_RANK, UpDownState

_SIDES = (  # in the order of `_side`
    "no neighbouring rank",
    *(
        f"{unseen} unseen and {company}"
        for unseen in ("0", "1", "2", "3 or more")
        for company in (
            "nothing face up within two ranks",
            "a card two away face up",
            "some face up",
        )
    ),
)
_BOTH_SIDES = Axis(
    "neighbours",
    tuple(
        f"{low} on one side, {high} on the other"
        for i, high in enumerate(_SIDES)
        for low in _SIDES[: i + 1]
    ),
)
_TURNED_RUN = (
    capped_axis("run that follows on them", 0, 3),
    capped_axis("cards that it turns", 0, 1),
)
FIELDS = (
    Feature(
        "ranks_by_sides",
        "ranks face up after the best run",
        (_BOTH_SIDES, capped_axis("cards face up", 1, 2)),
    ),
    Feature(
        "face_down_cards",
        "face-down cards with only known cards on them after the best run",
        (
            Axis("row", ("peaks", "second", "third")),
            Axis(
                "covered by",
                (
                    "two of a rank",
                    "neighbours",
                    "ranks two apart",
                    "ranks further apart",
                    "one card",
                ),
            ),
            Axis("unseen neighbours of the cover with fewest", ("0 or 1", "2 or 3", "4 or more")),
        ),
    ),
    Feature(
        "next_run",
        "chance that a draw after the best run starts a run",
        (capped_axis("length", 1, 5), capped_axis("cards turned", 0, 2)),
    ),
    Feature("fits_now", "cards turned by the move that are expected to fit at once", _TURNED_RUN),
    Feature("fits_after_run", "newly turned cards expected to fit after the best run", _TURNED_RUN),
    Feature("next_run_wins", "chance that a draw after the best run clears the layout"),
    Feature(
        "next_run_nearly_wins",
        "chance that the next draw's run leaves only the cards that it turns up, if any",
    ),
    Feature(
        "run_shape",
        "the best run",
        (
            capped_axis("length", 0, 4),
            capped_axis("cards that it turns", 0, 2),
            count_axis("cards that the move turns", 0, 2),
        ),
    ),
)


@kernel
def describe(after: UpDownState, played: int, last_rank: int, face_up: Array, out: Record) -> None:
    turning = count_bits(after.face_up_by_rank[0])
    turned = count_free(after.remaining & ~after.face_up, after.remaining & ~played)
    out.run_shape[min(count_bits(played), 4), min(turned, 2), turning] = 1
    if turning:
        _describe_turned(after, 0, rules.top_rank(after), turning, out.fits_now)
    if turning + turned and played:
        _describe_turned(after, played, last_rank, turning + turned, out.fits_after_run)
    _describe_next(after, played, face_up, out)
    _describe_covers(after, played, out)


@kernel
def _describe_turned(after: UpDownState, played: int, top: int, cards: int, fits: Array) -> None:
    wrap, scale = int(after.wrap), 4 * cards / count_unseen(after)
    for rank in (LOWER[wrap, top], HIGHER[wrap, top]):
        if unseen_of(after, rank):
            length, turned, _, _ = best_run(after, played, rank, LONGEST_CHAIN)
            fits[min(length, 3), min(turned, 1)] += after.unseen[rank] * scale


@kernel
def _describe_next(after: UpDownState, played: int, face_up: Array, out: Record) -> None:
    share, cards = 1 / max(count_unseen(after), 1), count_bits(after.remaining & ~played)
    lengths, turns = scratch(RANK_TABLE_SIZE, np.int64), scratch(RANK_TABLE_SIZE, np.int64)
    best_runs(after, played, lengths, turns)
    for rank in range(1, KING + 1):
        length, turned = lengths[rank], turns[rank]
        if length:
            chance = after.unseen[rank] * share
            out.next_run[min(length, 5) - 1, min(turned, 2)] += 4 * chance
            out.next_run_wins += 2 * chance * (length == cards)
            out.next_run_nearly_wins += 2 * chance * (length + turned == cards)
        if face_up[rank]:
            below, above = _side(after, face_up, rank, LOWER), _side(after, face_up, rank, HIGHER)
            low, high = min(below, above), max(below, above)
            sides = high * (high + 1) // 2 + low  # unordered, since up and down play alike
            out.ranks_by_sides[sides, int(face_up[rank] > 1)] += 1


@inline
def _side(after: UpDownState, face_up: Array, rank: int, step: Array) -> int:
    """By the unseen cards beside a rank, and whether face-up ones lie one or two ranks away."""
    beside = step[int(after.wrap), rank]
    if beside == NO_RANK:
        return 0
    company = 2 if face_up[beside] else int(face_up[step[int(after.wrap), beside]] > 0)
    return 1 + 3 * min(int(after.unseen[beside]), 3) + company


@kernel
def _describe_covers(after: UpDownState, played: int, out: Record) -> None:
    wrap, left = int(after.wrap), after.remaining & ~played
    known = left & after.face_up & ~after.face_up_by_rank[0]
    slots = left & ~after.face_up
    while slots:
        slot = lowest_bit(slots)
        slots, covers = without_lowest(slots), COVERS[slot] & left
        if covers == 0 or covers & ~known:
            continue
        first = rank_of(after.cards[lowest_bit(covers)])
        second = rank_of(after.cards[highest_bit(covers)])
        apart = abs(first - second)
        apart = min(apart, KING - apart if wrap else KING, 3)
        relation = 4 if count_bits(covers) == 1 else apart
        supply_band = min(min(supply_of(after, first), supply_of(after, second)) // 2, 2)
        row = int(slot >= 3) + int(slot >= 9)
        out.face_down_cards[row, relation, supply_band] += 1
