"""`check_game` passes our own games, and names each fault that is put into someone else's."""

import dataclasses

import pytest

import pyragym
from pyragym import kit
from pyragym.envs.plug_ins import PRESETS
from support.own_games import DARE, STACKS, dare
from support.plug_ins import climb, registered

pytestmark = pytest.mark.slow

FIELD = "    height: int"
START = "    state.cursor, state.height, state.cards_left = 0, 0, TO_KEEP\n"
TURN = "        state.cursor += 1\n"
OBSERVE = "    out[CURSOR + state.cursor] = 1\n"
HIDDEN = "range(state.cursor + 1, kit.DECK_SIZE)"
NEXT = "kit.rank_of(state.cards[state.cursor + 1])"


def with_field(declaration, at_the_start, on_a_turn=""):
    return (
        (FIELD, f"    {declaration}\n{FIELD}"),
        (START, f"{START}    {at_the_start}\n"),
        (TURN, f"{TURN}        {on_a_turn}\n"),
    )


FAULTS = {
    "'turned', in the observation 'float', leaks a hidden card": [
        (OBSERVE, f"    out[CURSOR + state.cursor] = {NEXT} / 13\n")
    ],
    "state.peek leaks a hidden card": with_field("peek: int", f"state.peek = {NEXT}"),
    "state.legal leaks a hidden card": [("can_keep = ", f"can_keep = {NEXT} > 3 and ")],
    r"hide leaves state.cards\[1\] in the view": [(HIDDEN, HIDDEN.replace("+ 1", "+ 2"))],
    r"hide leaves state.cards\[1\] in the view of": [(HIDDEN, "range(0)")],
    "'showing', in the observation 'float', leaks": [(HIDDEN, HIDDEN.replace(" + 1", ""))],
    "outside the bounds of its Field": [(OBSERVE, OBSERVE.replace("= 1", "= 2"))],
    "beyond its 2 actions": [("| 1 << DRAW", "| 1 << DRAW | 1 << 5")],
    "does start set state.legal": [(f"{START}    state.legal = legal_actions(state)\n", START)],
    "it has not ended": [
        ("        state.legal = 0\n", "        state.cursor = state.height = 0\n"),
        ("        state.cards_left -= 1\n", ""),
    ],
    "raised IndexError": [("HEIGHT + state.height", "HEIGHT + 9 * state.height")],
    "state.total is 200 in Python, and -56 when compiled": with_field(
        "total: kit.Int8", "state.total = 100", "state.total += 100"
    ),
    "state.total is left over": with_field("total: int", "pass", "state.total += 1"),
    "does not compile": [(START, f"{START}    sorted({{}})\n")],
    "step has changed state.cards": [(TURN, f"{TURN}        state.cards[50] = state.cards[51]\n")],
    "name of two legal actions": [('else "draw",', 'else "keep",')],
    "suits_matter": [("can_keep = ", "can_keep = state.cards[state.cursor] % 4 > 0 and ")],
    "step reads a card that stays hidden": [
        (TURN, f"{TURN}        state.height += {NEXT} == 0\n"),
    ],
    "fits no field": [
        ('kit.Option("ties", False)]', 'kit.Option("ties", False), kit.Option("x", 1)]')
    ],
    "must be an int, a bool": [(FIELD, "    height: list")],
}


@pytest.mark.parametrize("preset", list(PRESETS))
def test_our_games_pass(preset):
    assert f"{preset}" in str(pyragym.check_game(preset, deals=30))


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(message):
    with pytest.raises(pyragym.UserError, match=message), registered(climb(*FAULTS[message]).CLIMB):
        pyragym.check_game("climb")


@kit.kernel
def pay_early(state, action):
    dare(state, action)
    state.rewards[0] += 0.25


@kit.kernel
def pay_double(state, action):
    dare(state, action)
    for seat in range(state.players):
        state.rewards[seat] *= 2


@kit.kernel
def forget_everything(view, key):
    view.stayed = 0


@pytest.mark.parametrize(
    ("game", "changes", "message"),
    [
        (DARE, {"step": pay_early}, "needs its own payoff"),
        (DARE, {"step": pay_double}, "give it a forfeit that pays less"),
        (DARE, {"resample": forget_everything}, "does not fit its view, since state.stayed"),
        (STACKS, {"suits_matter": False}, "suits_matter"),
    ],
)
def test_a_wrong_description_is_named(game, changes, message):
    changed = dataclasses.replace(game, **changes)
    with registered(changed), pytest.raises(pyragym.UserError, match=message):
        pyragym.check_game(game.name)
