"""What a person can count about a move in TriPeaks and its relatives."""

from pyragym.agents.core.features import Countables, Feature, Flag, MoveFeatures, Record, overlay
from pyragym.agents.updown.chains import best_run, foresight, ranks_in, takers, unseen_among
from pyragym.agents.updown.features.supply import supply_of
from pyragym.agents.updown.ranks import neighbours
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import UpDownState, level_of

TERMS = (
    "A card's run is that card, and then the best chain of cards in sight that can follow it. To "
    "pick that chain, count 3 for each card that it plays and 2 for each that it turns up. A draw "
    "has no run. A leftover is a card that is in sight now, and is free after the run. Two cards "
    "are neighbours if they are one rank apart."
)
FIELDS = (
    Flag("is_draw", "the move is a draw"),
    Flag("is_late_draw", "the move is a draw, with fewer cards in the stock than in the layout"),
    Feature("run", "card in the run"),
    Flag("turns_any", "the run turns up a card"),
    Feature("turned", "card that the run turns up"),
    Feature("turned_first", "card that the run's first card turns up"),
    Feature("beneath", "card buried under a card of the run, once for each that buries it"),
    Feature("run_bottom", "card in the run that lies on nothing"),
    Feature("extenders", "unseen card that fits the run's end, if the run turns up a card"),
    Feature("plays", "card in sight that fits on the run's first card"),
    Feature("ranks_left", "different rank among the leftovers"),
    Feature("starting_ranks", "rank on which some leftover would fit"),
    Feature("starters", "unseen card on which some leftover would fit"),
    Feature("long_starters", "unseen card on which two leftovers would go in a row"),
    Feature("dead_left", "leftover that has no unseen neighbour"),
    Feature("tight_left", "leftover whose rank has under two unseen neighbours for each card"),
    Feature("end_ranks_left", "leftover that is an ace or a king"),
    Feature("neighbour_covers", "card that is covered by two leftovers that are neighbours"),
)
_as_record = overlay(FIELDS)


@kernel
def write_countables(view: UpDownState, action: int, row: Array) -> None:
    out, played = _as_record(row), 0
    if rules.is_draw(view, action):
        out.is_draw = 1
        out.is_late_draw = rules.stock_size(view) < view.cards_left
    else:
        played = _count_run(view, action, out)
    left = rules.free_among(view, view.face_up, played)
    _count_cards_left(view, left, out)
    _count_covers(view, view.remaining & ~played, left, out)


@kernel
def _count_run(view: UpDownState, slot: int, out: Record) -> int:
    """Returns the slots of the run."""
    level, first = level_of(view), rank_of(view.cards[slot])
    turned_first = count_bits(rules.turned_by(view, slot, 1 << slot))
    _, turned, played, last = best_run(view, 1 << slot, first, foresight(view))
    turned += turned_first
    out.run = count_bits(played)
    out.turned, out.turned_first, out.turns_any = turned, turned_first, turned > 0
    out.extenders = supply_of(view, last) * (turned > 0)
    out.plays = count_bits(rules.fitting(view, first, 1 << slot))
    slots = played
    while slots:
        slot, slots = lowest_bit(slots), without_lowest(slots)
        out.beneath += level.beneath[slot]
        out.run_bottom += level.beneath[slot] == 0
    return played


@kernel
def _count_cards_left(view: UpDownState, left: int, out: Record) -> None:
    slots, ranks = left, ranks_in(view, left)
    while slots:
        slot, slots = lowest_bit(slots), without_lowest(slots)
        rank = rank_of(view.cards[slot])
        supply, cards = supply_of(view, rank), count_bits(view.face_up_by_rank[rank] & left)
        out.dead_left += supply == 0
        out.tight_left += 2 * cards > supply
        out.end_ranks_left += rank in (1, KING)
    starting = takers(view, ranks)
    out.ranks_left = count_bits(ranks)
    out.starting_ranks = count_bits(starting)
    out.starters = unseen_among(view, starting)
    out.long_starters = unseen_among(view, takers(view, ranks & starting))


@kernel
def _count_covers(view: UpDownState, remaining: int, left: int, out: Record) -> None:
    level, slots = level_of(view), remaining
    while slots:
        covers, slots = level.covers[lowest_bit(slots)] & remaining, without_lowest(slots)
        if count_bits(covers) == 2 and covers & ~left == 0:
            ranks = ranks_in(view, covers)
            out.neighbour_covers += ranks & neighbours(ranks, view.wrap) != 0


COUNTABLES = Countables(MoveFeatures("countables", FIELDS, write_countables), TERMS)
