"""Klondike in Chromium: taps, drags, and a game that finishes itself."""

import pytest
from playwright.sync_api import expect

from pyragym.agents.planning.solver import solve_state
from pyragym.envs.klondike import appearance
from support.browser import deal, saved

pytestmark = pytest.mark.browser

RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


def card(person, name, where=""):
    label = f"{RANKS.get(name[0], name[0])} of {SUITS[name[1]]}, {where}"
    return person.page.locator(f".card[aria-label^='{label}']:not([inert])")


def has_made(person, moves):
    expect(person.page.locator(".notes")).to_contain_text(f"moves: {moves}")


def test_a_tap_plays_a_card_and_a_drag_chooses_its_pile(person):
    deal(person, "Klondike", 2, "klondike-classic")
    person.tap(card(person, "Th"))
    person.sees("fits nowhere yet")
    person.drag(card(person, "4d"), card(person, "Th"))
    person.sees("does not go there")
    person.tap(card(person, "4d"))
    expect(card(person, "4d", "pile 1")).to_be_visible()
    person.step("Undo")
    person.drag(card(person, "4d"), card(person, "5c"))
    expect(card(person, "4d", "pile 6")).to_be_visible()
    has_made(person, 2)
    person.step("Draw")
    person.tap("Hint")
    person.sees("Hint: draw")


def test_a_won_game_finishes_itself(person):
    deal(person, "Klondike", 4, "klondike-draw1")
    replay = saved(person)
    game = replay.game
    for action in solve_state(game, replay.states()[-1]).actions:
        view = game.views(replay.states()[-1])[0]
        moves = game.moves(view)
        if moves.finish():
            break
        lifted = card(person, moves.names[action].split()[1])
        if moves.pick(moves.places[action]) == [action]:
            person.tap(lifted)
        else:
            where = moves.where_is(appearance.put_on(view, action))
            person.drag(lifted, person.page.locator(f".card[aria-label$=', {where}']").first)
        replay = replay.then(action)
        if not game.moves(game.views(replay.states()[-1])[0]).finish():
            has_made(person, len(replay.moves))
    person.sees("You won!")
    assert len(saved(person).moves) > len(replay.moves) + 10
