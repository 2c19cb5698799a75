"""Climb, a toy solitaire, and the model for a new game: this file alone adds it to the package.

Twelve cards are turned one by one. Keep four of them, each higher than the last.
"""

import numpy as np

from pyragym.agents.core.family import SolitaireAgents
from pyragym.agents.core.kernel_agent import KernelAgent
from pyragym.envs.compiled.jit import inline, kernel
from pyragym.envs.core.cards import DECK_SIZE, RANKS, UNSEEN, card_name, rank_of
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.options import Option
from pyragym.envs.core.state import Bool, Int8
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState
from pyragym.factories import register_game

KEEP, DRAW = range(2)
TURNED, TO_KEEP = 12, 4


# 1. The state: one record, which also holds the options.
class ClimbState(SolitaireState):
    cursor: Int8  # the place in the deck of the card that is showing
    height: Int8  # the rank last kept
    ties: Bool  # whether that rank may be kept again


# 2. The rules, as kernels.
@inline
def showing(state):
    return rank_of(state.cards[state.cursor])


@inline
def legal_actions(state):
    if state.cards_left == 0 or state.cursor == TURNED:
        return 0
    can_keep = showing(state) + state.ties > state.height
    return int(can_keep) << KEEP | 1 << DRAW


@inline
def turn_up(state, place):
    state.cursor = place
    state.legal = legal_actions(state)


@kernel
def start(state, _key):
    state.cards_left = TO_KEEP
    state.height = 0
    turn_up(state, 0)


@kernel
def step(state, action):
    if action == KEEP:
        state.height = showing(state)
        state.cards_left -= 1
    turn_up(state, state.cursor + 1)


# 3. What the player knows.
@kernel
def hide(state, _seat):
    for place in range(state.cursor + 1, DECK_SIZE):
        state.cards[place] = UNSEEN


@inline
def seen_places(state):
    return (2 << int(state.cursor)) - 1


@inline
def removed_by(state, action):
    return int(action == KEEP) << int(state.cursor)


@inline
def observe(state, _seat, out):
    out[0], out[1], out[2], out[3] = showing(state), state.height, state.cards_left, state.cursor


FIELDS = (
    Field("showing", 1, RANKS),
    Field("height", 1, RANKS),
    Field("cards_left", 1, TO_KEEP),
    Field("turned", 1, TURNED),
)

# 4. The description for the envs.
CLIMB = Solitaire(
    name="climb",
    rules_version=1,
    state=ClimbState,
    action_count=2,
    start=start,
    step=step,
    hide=hide,
    taken_by=removed_by,
    seen_places=seen_places,
    options=(Option("ties", False),),
    presets={"climb": {}, "climb-easy": {"ties": True}},
    encodings=(Encoding("float", np.float32, FIELDS, observe),),
    describe=lambda view: f"{card_name(view.cards[view.cursor])}, {view.cards_left} to keep",
    action_name=lambda _view, action: "keep" if action == KEEP else "draw",
)


# 5. The description for the agents.
@kernel
def shortlist_by_tips(view, weights):
    """Asked only when the card can be kept."""
    is_a_leap = weights[0] > 0 and showing(view) - view.height > weights[0]
    return 1 << (DRAW if is_a_leap and view.cards_left > 1 else KEEP)


class ClimbAgents(SolitaireAgents):
    tips = {"small-steps": ()}  # noqa: RUF012

    def tip_weights(self, game):
        return {"small-steps.most": 4.0}

    def tips_agent(self, name, game, tips, weights):
        return KernelAgent(name, game, shortlist_by_tips, tips.switch(weights))


# 6. Both, under an id for Gymnasium.
register_game("pyragym/Climb-v0", CLIMB, ClimbAgents())
