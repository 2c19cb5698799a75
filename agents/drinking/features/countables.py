"""What a person can count about a move in bluff mode."""

from pyragym.agents.core.features import (
    Countables,
    Feature,
    Flag,
    Habit,
    MoveFeatures,
    Record,
    overlay,
)
from pyragym.agents.drinking.scripted import holds_rank
from pyragym.envs.compiled.bits import widened
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.drinking import payoffs, rules
from pyragym.envs.drinking.observation import unaccounted
from pyragym.envs.drinking.state import (
    CALL,
    DRINK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    DrinkingState,
)

TERMS = (
    "'They' is the player whom you aim at, or whose claim you answer. To let a claim go is to "
    "drink without calling. A player gets one point of shyness for each claim that they let go, "
    "and loses two for each call."
)
HABITS = (
    Habit("true_claim", "claim a rank that you hold", "Aim a true claim"),
    Habit("bluff", "bluff", "Aim a bluff"),
    Habit("call", "call"),
    Habit("remembered_slot", "show the slot where you remember the rank"),
)
FIELDS = (
    Flag("true_claim", "the move is a true claim"),
    Flag("bluff", "the move is a bluff"),
    Flag("call", "the move is a call"),
    Flag("remembered_slot", "the move shows a slot where you remember the rank"),
    Feature("stake", "the stake is {sip}"),
    Feature("flips_left", "the game has {flip} to go"),
    Feature("flipped", "the pyramid has shown {card} of this rank"),
    Feature("placed", "you know the place of {card} of this rank"),
    Flag("you_passed", "you have already passed on this rank, or been caught on it"),
    Feature("your_shown", "you have shown {card}"),
    Feature("your_times_caught", "you have been caught {time}"),
    Feature("your_answers", "you have answered {claim}"),
    Feature("your_shyness", "you have {point} of shyness"),
    Flag("they_hold", "they have shown this rank"),
    Flag("they_passed", "they have already passed on this rank, or been caught on it"),
    Feature("their_shown", "they have shown {card}"),
    Feature("their_ranks", "they have claimed {rank}"),
    Flag("they_never_pass", "they have never passed"),
    Feature("their_times_caught", "they have been caught {time}"),
    Feature("their_proofs", "they have proved {claim}"),
    Feature("their_calls", "they have called {time}"),
    Feature("their_drinks", "they have let {claim} go"),
    Feature("their_shyness", "they have {point} of shyness"),
    Flag("they_never_call", "they have faced a claim and never called"),
    Flag("they_always_call", "they have faced a claim and always called"),
)
_as_record = overlay(FIELDS)


@kernel
def write_countables(view: DrinkingState, action: int, row: Array) -> None:
    out, me, rank = _as_record(row), widened(view.seat), rules.flipped_rank(view)
    out.stake, out.flips_left = payoffs.stake(view), payoffs.flip_count(view) - 1 - view.flip
    out.flipped, out.placed = view.flipped[rank], view.copies - unaccounted(view, me, rank)
    out.you_passed = view.passed[me, rank] + view.caught[me, rank] > 0
    out.your_shown, out.your_times_caught = _count_shown(view, me), view.times_caught[me]
    out.your_answers, out.your_shyness = view.responses[me], view.responses[me] - 3 * view.calls[me]
    if FIRST_CLAIM <= action < DRINK:
        out.true_claim, out.bluff = holds_rank(view), not holds_rank(view)
        _count_other(view, rules.seat_after(view, me, action - FIRST_CLAIM + 1), out)
    elif action == CALL:
        out.call = 1
        _count_other(view, widened(view.turn), out)
    elif FIRST_SHOW <= action < FIRST_GIVE:
        out.remembered_slot = rank_of(view.pictures[me, action - FIRST_SHOW]) == rank


@kernel
def _count_shown(view: DrinkingState, seat: int) -> int:
    cards = 0
    for rank in range(1, KING + 1):
        cards += view.known_held[seat, rank]
    return cards


@kernel
def _count_other(view: DrinkingState, seat: int, out: Record) -> None:
    rank, calls = rules.flipped_rank(view), view.calls[seat]
    drinks = view.responses[seat] - calls
    out.they_hold = view.known_held[seat, rank] > view.claim
    out.they_passed = view.passed[seat, rank] + view.caught[seat, rank] > 0
    out.their_shown = _count_shown(view, seat)
    for other_rank in range(1, KING + 1):
        out.their_ranks += view.claimed[seat, other_rank] > 0
    out.they_never_pass = view.passes[seat] == 0
    out.their_times_caught, out.their_proofs = view.times_caught[seat], view.proofs[seat]
    out.their_calls, out.their_drinks, out.their_shyness = calls, drinks, drinks - 2 * calls
    out.they_never_call = drinks > 0 and calls == 0
    out.they_always_call = calls > 0 and drinks == 0


COUNTABLES = Countables(MoveFeatures("countables", FIELDS, write_countables), TERMS, HABITS)
