"""The second tier: many tallies, mostly zeros, which suit the value learner.

They say how each rank stands to its neighbours, so they still name no rank. The layout is read
in whichever of its two mirror images comes first.
"""

from pyragym.agents.core.features import (
    Axis,
    Feature,
    Record,
    capped_axis,
    count_axis,
    image_table,
    is_mirror_first,
    mirror_table,
    slot_axis,
)
from pyragym.agents.updown.features.supply import supply_of
from pyragym.agents.updown.features.tripeaks_layout import (
    COVERS,
    ROW_SIZES,
    STOCK_SIZE,
    beneath,
    count_free,
)
from pyragym.envs.compiled.bits import count_bits, has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.solitaire.state import count_unseen
from pyragym.envs.updown import rules
from pyragym.envs.updown.rules import HIGHER, LOWER
from pyragym.envs.updown.state import NO_RANK, UpDownState

_MIRROR = mirror_table(ROW_SIZES)
_IMAGES = image_table(_MIRROR)

_SLOT_STATE = Axis(
    "state",
    (
        "face down under two cards",
        "face down under one card",
        "turned up by the move or the run",
        "played in the run",
        *(
            f"face up, with {chances} chances to be played"
            for chances in ("0 or 1", "2 or 3", "4 or 5", "6 or more")
        ),
    ),
)
_MARGIN = Axis("margin", ("-12 or less", *map(str, range(-11, 8)), "8 or more"))
_NEAR_TOP = (count_axis("ranks away", 0, 3), capped_axis("cards of that rank", 1, 3))
FIELDS = (
    Feature("slots", "a card after the best run", (slot_axis(ROW_SIZES), _SLOT_STATE)),
    Feature("stock_size", "the stock's size", (count_axis("cards", 0, STOCK_SIZE),)),
    Feature("margin", "the stock's lead over the layout after the best run", (_MARGIN,)),
    Feature(
        "face_up_ranks",
        "ranks face up after the best run",
        (
            capped_axis("cards face up", 1, 3),
            capped_axis("unseen neighbours", 0, 6),
            capped_axis("face-up neighbours", 0, 2),
        ),
    ),
    Feature(
        "unseen_by_run",
        "unseen cards, if drawn after the best run",
        (
            capped_axis("rough length of the run that they start", 0, 5),
            Axis("unseen neighbours", ("0", "1 or 2", "3 or 4", "5 or more")),
        ),
    ),
    Feature(
        "unseen_by_company",
        "unseen cards, against those face up after the best run",
        (
            capped_axis("face-up cards of their rank", 0, 2),
            count_axis("face-up ranks two away", 0, 2),
        ),
    ),
    Feature("unseen_near_top", "unseen ranks near the card that ends the best run", _NEAR_TOP),
    Feature("face_up_near_top", "face-up ranks near the card that ends the best run", _NEAR_TOP),
    Feature("expected_run", "rough length expected of the run on the next card drawn"),
    Feature("expected_turns", "rough number of cards that the next draw's run should turn up"),
    Feature("face_up_imbalance", "imbalance of odd and even ranks face up after the best run"),
    Feature("unseen_imbalance", "imbalance of odd and even ranks among the unseen cards"),
    Feature("shared_imbalance", "how far face-up and unseen cards lean the same way, odd or even"),
    Feature("unseen_shortness", "how few cards are still unseen"),
)


@kernel
def describe(after: UpDownState, played: int, last_rank: int, face_up: Array, out: Record) -> None:
    """It also counts, in `face_up`, the cards of each rank that the best run leaves."""
    for rank in range(1, KING + 1):
        face_up[rank] = count_bits(after.face_up_by_rank[rank] & ~played)
    stock, cards = rules.stock_size(after), count_bits(after.remaining & ~played)
    out.stock_size[stock] = 1
    out.margin[min(max(stock - cards, -12), 8) + 12] = 1
    _describe_slots(after, played, face_up, out)
    _describe_ranks(after, played, face_up, out)
    if last_rank:
        _describe_top(after, last_rank, face_up, out)


@inline
def _beside(face_up: Array, wrap: int, rank: int) -> int:
    return int(face_up[LOWER[wrap, rank]] + face_up[HIGHER[wrap, rank]])


@kernel
def _describe_slots(after: UpDownState, played: int, face_up: Array, out: Record) -> None:
    wrap, left, slots = int(after.wrap), after.remaining & ~played, int(after.remaining)
    is_mirrored = is_mirror_first(_IMAGES, left)
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        if has_bit(played, slot):
            kind = 3
        elif rank == 0:
            kind = 2 - count_bits(COVERS[slot] & left)
        else:
            # The other face-up cards of its rank compete for the same chances.
            chances = supply_of(after, rank) + (_beside(face_up, wrap, rank) > 0)
            kind = 4 + min(max(chances - face_up[rank] + 1, 0) // 2, 3)
        out.slots[_MIRROR[slot] if is_mirrored else slot, kind] = 1
        slots = without_lowest(slots)


@kernel
def _describe_ranks(after: UpDownState, played: int, face_up: Array, out: Record) -> None:
    wrap, total, parity, unseen_parity = int(after.wrap), count_unseen(after), 0, 0
    runs = reveals = 0.0
    for rank in range(1, KING + 1):
        cards, unseen = face_up[rank], after.unseen[rank]
        supply, links = supply_of(after, rank), _beside(face_up, wrap, rank)
        if cards:
            out.face_up_ranks[min(cards, 3) - 1, min(supply, 6), min(links, 2)] += 1
        if unseen:
            run, slots = _run_from(after, face_up, rank) if links else (0, 0)
            out.unseen_by_run[min(run, 5), min((supply + 1) // 2, 3)] += unseen / 4
            out.unseen_by_company[min(cards, 2), _two_away(face_up, wrap, rank)] += unseen / 6
            runs += unseen * run
            reveals += unseen * _revealed_by(after, played, slots & ~played)
        # A run alternates between odd and even ranks.
        parity += cards * (rank % 2 * 2 - 1)
        unseen_parity += unseen * (rank % 2 * 2 - 1)
    out.expected_run = runs / max(total, 1)
    out.expected_turns = 2 * reveals / max(total, 1)
    out.face_up_imbalance = abs(parity) / 3
    out.unseen_imbalance = abs(unseen_parity) / max(total, 1) * 3
    out.shared_imbalance = parity * unseen_parity / max(total, 1)
    out.unseen_shortness = 4 / (3 + total)


@inline
def _two_away(face_up: Array, wrap: int, rank: int) -> int:
    lower, higher = LOWER[wrap, rank], HIGHER[wrap, rank]
    below = face_up[LOWER[wrap, lower]] if lower != NO_RANK else 0
    above = face_up[HIGHER[wrap, higher]] if higher != NO_RANK else 0
    return int(below > 0) + int(above > 0)


@kernel
def _run_from(after: UpDownState, face_up: Array, start: int) -> tuple[int, int]:
    """Roughly the longest run on a card: up or down the ranks, doubling back where cards allow."""
    wrap, longest, longest_slots = int(after.wrap), 0, 0
    for direction in range(2):
        rank, length, slots, spare = start, 0, 0, face_up[start]
        while length < 6:
            rank = HIGHER[wrap, rank] if direction else LOWER[wrap, rank]
            if face_up[rank] == 0:
                break
            bounces = min(spare, face_up[rank] - 1)
            length, spare = length + 1 + 2 * bounces, face_up[rank] - 1 - bounces
            slots |= after.face_up_by_rank[rank]
        if length > longest:
            longest, longest_slots = length, slots
    return longest, longest_slots


@inline
def _revealed_by(after: UpDownState, played: int, slots: int) -> int:
    """How many cards would turn if these slots went too."""
    return count_free(beneath(slots), after.remaining & ~played & ~slots)


@kernel
def _describe_top(after: UpDownState, top: int, face_up: Array, out: Record) -> None:
    wrap = int(after.wrap)
    for direction in range(2):
        rank = top
        for distance in range(4):
            if rank == NO_RANK:
                break
            if after.unseen[rank]:
                out.unseen_near_top[distance, min(after.unseen[rank], 3) - 1] += 0.5
            if face_up[rank]:
                out.face_up_near_top[distance, min(face_up[rank], 3) - 1] += 0.5
            rank = HIGHER[wrap, rank] if direction else LOWER[wrap, rank]
