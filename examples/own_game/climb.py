"""Climb, a toy solitaire. Twelve cards are turned one by one: keep four, each higher than the last.

pip install ./examples/own_game
pyragym train climb --minutes 0.5
"""

from typing import Any

from pyragym import kit

KEEP, DRAW = range(2)  # the actions
TURNED, TO_KEEP = 12, 4


# 1. The state. It already has the deck as `cards`, the legal actions, and `cards_left`.
class ClimbState(kit.SolitaireState):
    cursor: int  # the place in the deck of the card that is showing
    height: int  # the rank that was last kept
    ties: bool  # an option: whether that rank may be kept again


# 2. The rules. A kernel is a function that gets compiled.
@kit.kernel
def showing(state: ClimbState) -> int:
    return kit.rank_of(state.cards[state.cursor])


@kit.kernel
def legal_actions(state: ClimbState) -> int:
    """A bit for each. With none, the game is over."""
    can_keep = showing(state) + state.ties > state.height
    return can_keep << KEEP | 1 << DRAW


@kit.kernel
def start(state: ClimbState, _key: kit.Key) -> None:
    state.cursor, state.height, state.cards_left = 0, 0, TO_KEEP
    state.legal = legal_actions(state)


@kit.kernel
def step(state: ClimbState, action: int) -> None:
    if action == KEEP:
        state.height = showing(state)
        state.cards_left -= 1
    if state.cursor + 1 == TURNED:
        state.legal = 0
    else:
        state.cursor += 1
        state.legal = legal_actions(state)


# 3. What is hidden.
@kit.kernel
def hide(state: ClimbState, _seat: int) -> None:
    for place in range(state.cursor + 1, kit.DECK_SIZE):
        state.cards[place] = kit.UNSEEN


# 4. The observation. A network learns faster from a flag for each value than from one number.
FIELDS = (
    kit.Field("showing", kit.RANKS),
    kit.Field("height", kit.RANKS + 1),
    kit.Field("cards_left", TO_KEEP + 1),
    kit.Field("turned", TURNED),
)
SHOWING, HEIGHT, CARDS_LEFT, CURSOR = kit.offsets(FIELDS)


@kit.kernel
def observe(state: ClimbState, _seat: int, out: kit.Array) -> None:
    out[SHOWING + showing(state) - 1] = 1
    out[HEIGHT + state.height] = 1
    out[CARDS_LEFT + state.cards_left] = 1
    out[CURSOR + state.cursor] = 1


# All the rest is optional. First, words for people and for language models.
def describe(view: ClimbState) -> str:
    kept = f"the last card kept was a {kit.RANK_NAMES[view.height]}" if view.height else "none kept"
    card = kit.card_name(view.cards[view.cursor])
    return f"card {view.cursor + 1} of {TURNED} is {card}; {kept}; {view.cards_left} more to keep"


def rules(view: ClimbState, _names: Any) -> list[str]:
    higher = "at least as high as" if view.ties else "higher than"
    return [
        f"{TURNED} cards are turned one by one. You win by keeping {TO_KEEP} of them.",
        f"'keep' keeps the card, which must be {higher} the last one kept. An ace is low.",
        "'draw' lets the card go.",
    ]


RULES = kit.Solitaire(
    name="climb",
    state=ClimbState,
    action_count=2,
    start=start,
    step=step,
    hide=hide,
    encodings=[kit.Encoding(FIELDS, observe)],
    # These are optional.
    suits_matter=False,
    options=[kit.Option("ties", False)],
    presets={"climb": {}, "climb-easy": {"ties": True}},
    describe=describe,
    action_name=lambda _view, action: "keep" if action == KEEP else "draw",
    wording=kit.Wording(rules=rules),
)


# And a tip, as a baseline for learners to beat.
@kit.kernel
def follow_tips(view: ClimbState, weights: kit.Array) -> int:
    """Narrows down the legal actions. A tip that is switched off has weights of 0."""
    is_a_leap = 0 < weights[0] < showing(view) - view.height
    return 1 << (DRAW if is_a_leap and view.cards_left > 1 else KEEP)


CLIMB = kit.Agents(
    RULES,
    tips=kit.Tips(
        advice={"small-steps": "Keep a card only if it is a few ranks above the last one."},
        player=kit.by_shortlist(follow_tips),
        weights=lambda _game: {"small-steps.most": 4.0},
    ),
)
