"""The drinking game in words alone. Seats have names, and slots count from 1."""

import numpy as np

from pyragym.envs.core.cards import UNSEEN
from pyragym.envs.core.wording import DECK, RANK_VALUES, SEAT_NAMES, Names, when
from pyragym.envs.drinking import payoffs, rules, text, typed_moves
from pyragym.envs.drinking.in_sight import slots_in_sight
from pyragym.envs.drinking.state import CONTINUING, NET, OVER, SOBER, TITLES, DrinkingState
from pyragym.kit import RANK_NAMES, RANKS, Labels, Wording, card_name

_GOALS = {
    NET: "Your score is the {sips} that you give, minus those that you take.",
    SOBER: "Your score is minus the {sips} that you take.",
    TITLES: "At the end, those who gave the most {sips} share a score of +1, and those who took "
    "the most share one of -1.",
}


def _rules(view: DrinkingState, names: Names) -> list[str]:
    sips = "points" if view.points else "sips"
    rows = range(1, view.rows + 1)
    take_rows = " and ".join(str(row) for row in rows if rules.is_take_row(view, row))
    return [
        f"This is the Pyramid drinking game, for {view.players} players, in which players give "
        f"each other {sips}. {_GOALS[view.objective].format(sips=sips)}",
        DECK
        if view.ranks == RANKS
        else f"The deck has only the ranks A to {RANK_NAMES[view.ranks]}, with {view.copies} cards "
        f"of each. {RANK_VALUES}",
        f"Each player has a hand of {view.hand}, {'face up' if view.quick else 'kept secret'}, in "
        f"numbered slots. A pyramid of {payoffs.flip_count(view)} cards is flipped one by one, "
        f"from row 1, the widest, to row {view.rows}. No penalty is more than {view.cap} {sips}.",
        *(_quick_rules(sips) if view.quick else _bluff_rules(view, names, sips)),
        *when(
            take_rows,
            f"A flip on row {take_rows} has no choices. Each player takes the row's number of "
            f"{sips} for each card of that rank in their hand, and everyone learns how many.",
        ),
    ]


def _quick_rules(sips: str) -> list[str]:
    return [
        f"After each flip, each player in turn hands out the row's number of {sips} for each card "
        "of that rank in their hand. They go one at a time, to any of the other players."
    ]


def _bluff_rules(view: DrinkingState, names: Names, sips: str) -> list[str]:
    recall = zip(names, view.recall[: view.players], strict=False)
    slips = ", ".join(f"{name} {1 - chance:.0%}" for name, chance in recall if chance < 1)
    return [
        "After each flip, each player in turn passes, or claims to hold the flipped rank, against "
        "one other player. A claim may be a bluff. Its stake is the row's number.",
        f"The player named may '{'accept' if view.points else 'drink'}', and take the stake in "
        f"{sips} from the claimer, or 'call'.",
        "After a call the claimer shows the card in one slot. If it has the flipped rank, the "
        "claimer gives the caller twice the stake. If not, the caller gives the claimer that.",
        "A card that is shown is discarded, and its owner draws another while any is left."
        if view.replace_shown
        else "A card that is shown goes back into its slot.",
        *when(
            view.claims_per_card > 1,
            "After a claim that was not caught, its player may claim a second card of that rank, "
            "against anyone. The same card cannot prove both.",
        ),
        *when(
            slips,
            "Before each flip, two cards of a hand may swap slots without anyone's knowing, with "
            f"these chances: {slips}. So the ranks that you remember are right, but their slots "
            "may be wrong.",
        ),
    ]


def _position(view: DrinkingState, recalls: bool = True) -> str:
    """Without `recalls`, it has only what the observation `table` has."""
    names = SEAT_NAMES[: view.players]
    narrator = text.Narrator(view, names, tells_passes=True)
    seats = [
        f"{name}{' (you)' * int(seat == view.viewer)}: {_hand(view, seat, recalls)}; "
        + narrator.tally(seat)
        for seat, name in enumerate(names)
    ]
    news = narrator.news(0 if recalls else view.flip)
    if view.phase not in (CONTINUING, OVER):
        news[-1] = typed_moves.prompt(view, names).partition(" (NAME")[0]
    if not recalls:
        left = payoffs.flip_count(view) - 1 - view.flip
        hands = "The players in order. You see each of your cards only once:"
        return "\n".join([hands, *seats, "", f"This flip, with {left} more to come:", *news])
    hands = "The players in order, with your own cards and those that the others have shown:"
    story = "All that has happened:", *news
    return "\n".join([*text.draw_pyramid(view), "", hands, *seats, "", *story])


def _hand(view: DrinkingState, seat: int, recalls: bool) -> str:
    cards = text.cards_known(view, seat)
    if not (recalls or view.quick):
        in_sight = slots_in_sight(view, seat) if seat == view.viewer else 0
        cards = np.where(in_sight >> np.arange(len(cards)) & 1, cards, UNSEEN)
    return ", ".join(f"slot {slot} {card_name(card)}" for slot, card in enumerate(cards, 1))


def _move(view: DrinkingState, action: int) -> str:
    return typed_moves.tell_move(view, SEAT_NAMES, action)


WORDING = Wording(
    rules=_rules, position=_position, in_sight=lambda view: _position(view, False), move=_move
)
LABELS = Labels(
    "Drinking game",
    presets={
        "drinking-bluff": ("Bluff", "secret hands and calls"),
        "drinking-quick": ("Quick", "open hands"),
        "drinking-memory": ("Bluff with slips", "cards move in your hand"),
        "drinking-small": ("Small bluff", "the solved game, with one card each"),
        "drinking-medium": ("Medium bluff", "the solved game, with two cards each"),
    },
    options={
        "players": "Players",
        "hand": "Cards in a hand",
        "rows": "Rows in the pyramid",
        "cap": "Largest penalty",
        "unit": "Play for",
        "give_take": "Rows 2 and 4 are take rows: a match costs its holder",
        "claims_per_card": "Claims on each card",
        "replace_shown": "A card that was shown is replaced",
        "recall": "Chance that a hand keeps its order at a flip",
        "objective": "The agents try to",
    },
    values={"net": "give more than they take", "sober": "take the least", "titles": "win titles"},
)
