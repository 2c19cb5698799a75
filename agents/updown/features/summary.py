"""What every tier of TriPeaks' move features begins with, and the first tier's plain layout."""

from pyragym.agents.core.features import Feature, Record, capped_axis, slot_axis
from pyragym.agents.updown.chains import LONGEST_CHAIN, best_run, chance_of, ranks_in
from pyragym.agents.updown.features.supply import supply_of
from pyragym.agents.updown.features.tripeaks_layout import BLOCKS, ROW_SIZES, SLOTS
from pyragym.agents.updown.ranks import ALL_RANKS, neighbours
from pyragym.envs.compiled.bits import count_bits, has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import kernel
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import UpDownState

_CHANCES = capped_axis("unseen neighbours per card of its rank, plus 1 if a neighbour is up", 0, 4)
FIELDS = (
    Feature("is_draw", "the move is a draw"),
    Feature("stock_cards", "cards in the stock"),
    Feature("stock_shortness", "how nearly empty the stock is"),
    Feature("layout_cards", "cards in the layout"),
    Feature("layout_shortness", "how nearly empty the layout is"),
    Feature("face_down", "cards still face down"),
    Feature("turning", "cards that the move turns up"),
    Feature("wrap", "king and ace are neighbours"),
    Feature("run_length", "cards in the best run that can follow"),
    Feature("run_turns", "cards that the best run turns up"),
    Feature("plays", "cards in sight that can be played next"),
    Feature("run_extenders", "newly turned cards expected to fit on the end of the best run"),
    Feature("run_wins", "the best run clears the layout"),
    Feature("stock_margin", "stock cards minus layout cards, after the best run"),
    Feature("chance_of_play", "chance that a draw after the best run allows a play"),
    Feature("chance_of_two_plays", "chance that a draw after the best run allows two plays"),
    Feature("ranks_up", "different ranks face up after the best run"),
    Feature("linked_ranks", "ranks face up after the best run with a neighbour face up"),
    Feature("chance_of_end_rank", "chance that an unseen card is an ace or a king"),
    Feature("scarcity", "how short of unseen neighbours the face-up cards are after the best run"),
    Feature("cards_by_chances", "face-up cards after the best run", (_CHANCES,)),
    Feature(
        "blocked_by_chances", "cards beneath each face-up card after the best run", (_CHANCES,)
    ),
)
LAYOUT = (Feature("layout", "a card is left after the best run", (slot_axis(ROW_SIZES, "place"),)),)


@kernel
def describe_layout(after: UpDownState, played: int, out: Record) -> None:
    for slot in range(SLOTS):
        out.layout[slot] = has_bit(after.remaining & ~played, slot)


@kernel
def describe(after: UpDownState, action: int, out: Record) -> tuple[int, int]:
    """Returns the slots of the best run, and the rank that it ends on."""
    top = rules.top_rank(after)
    stock, turning = rules.stock_size(after), count_bits(after.face_up_by_rank[0])
    out.is_draw = rules.is_draw(after, action)
    out.stock_cards = stock / 8
    out.stock_shortness = 2 / (1 + stock)
    out.layout_cards = after.cards_left / 8
    out.layout_shortness = 2 / (1 + after.cards_left)
    out.face_down = count_bits(after.remaining & ~after.face_up) / 6
    out.turning = turning
    out.wrap = after.wrap

    length, turned, played, last_rank = best_run(after, 0, top, LONGEST_CHAIN)
    follows = chance_of(after, neighbours(1 << last_rank & ALL_RANKS, after.wrap))
    out.run_length = length / 2
    out.run_turns = turned / 2
    out.plays = count_bits(rules.fitting(after, top, 0)) / 2
    out.run_extenders = 3 * follows * (turning + turned)
    out.run_wins = length == after.cards_left
    out.stock_margin = (stock - after.cards_left + length) / 4
    _describe_prospects(after, played, out)
    return played, last_rank


@kernel
def _describe_prospects(after: UpDownState, played: int, out: Record) -> None:
    slots = after.face_up & ~after.face_up_by_rank[0] & ~played
    ranks = ranks_in(after, slots)
    linked = ranks & neighbours(ranks, after.wrap)
    out.chance_of_play = 2 * chance_of(after, neighbours(ranks, after.wrap))
    out.chance_of_two_plays = 2 * chance_of(after, neighbours(linked, after.wrap))
    out.ranks_up = count_bits(ranks) / 4
    out.linked_ranks = count_bits(linked) / 4
    out.chance_of_end_rank = 4 * chance_of(after, 1 << 1 | 1 << KING)
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        supply, rivals = supply_of(after, rank), count_bits(after.face_up_by_rank[rank] & ~played)
        chances = min((2 * supply + rivals - 1) // (2 * rivals) + has_bit(linked, rank), 4)
        out.cards_by_chances[chances] += 0.5
        out.blocked_by_chances[chances] += count_bits(BLOCKS[slot]) / 8
        out.scarcity += 1 / (1 + supply)
        slots = without_lowest(slots)
