"""Whole solitaires in Chromium."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pyragym.agents.planning.solver import solve_state
from support.browser import deal, saved
from support.web import running

pytestmark = pytest.mark.browser


def card_at(person, where):
    return person.page.locator(f".card[aria-label$=', {where}']:not([inert])")


def win_by_tapping(person):
    replay = saved(person)
    game = replay.game
    for action in solve_state(game, replay.states()[-1]).actions:
        moves = game.moves(game.views(replay.states()[-1])[0])
        cards = [card_at(person, moves.where_is(place)) for place in moves.places[action]]
        for target in cards or [moves.names[action].capitalize()]:
            person.tap(target)
        replay = replay.then(action)
        expect(person.page.locator(".notes")).to_contain_text(f"moves: {len(replay.moves)}")
    person.sees("You won!")
    assert saved(person).moves == replay.moves


def test_pyramid_is_won_by_tapping_and_then_compared(person):
    deal(person, "Pyramid", 3, "pyramid-microsoft")
    person.tap(card_at(person, "row 7, card 1"))
    expect(card_at(person, "row 7, card 1")).to_have_attribute("aria-pressed", "true")
    person.tap(card_at(person, "row 7, card 2"))
    person.sees("9♥ and 7♥ total 16, not 13")
    person.tap("Rules")
    person.sees("Work across the rows")
    person.tap("Close")
    win_by_tapping(person)
    person.sees("With every card known, no move lost the deal")
    person.tap(person.page.get_by_role("link", name="Beside yours").last)
    person.sees(re.compile(r"^best (won|lost)"))
    person.open("record")
    person.sees("Microsoft Pyramid: 1 deal")


def test_a_level_of_the_ladder_earns_its_stars(person):
    person.open("ladder")
    person.sees("0 of 30 stars")
    person.tap(person.page.get_by_role("button", name="Sea"))
    person.sees("Tap a free card that is one higher or lower")
    address = person.page.url
    person.open("ladder")
    person.tap(person.page.get_by_role("button", name="Sea"))
    person.page.wait_for_url(address)
    win_by_tapping(person)
    person.tap("Next level")
    person.sees("Gates · deal")
    person.open("ladder")
    person.sees("3 of 30 stars")


def test_a_game_is_played_with_the_keyboard_and_its_costliest_moves_are_shown(person):
    page = person.page
    deal(person, "TriPeaks", 12)
    page.keyboard.press("h")
    person.sees(re.compile(r"Hint: play 7♦, with a [\d.]+% chance"))
    expect(page.locator(".card.glows")).to_have_attribute("aria-label", re.compile("7 of diamonds"))
    for keys, moves in ((["7"], 1), (["u"], 0), (["ArrowRight", "Enter"], 1), (["u"], 0)):
        for key in keys:
            page.keyboard.press(key)
        person.sees(f"moves: {moves}")
    page.keyboard.press("k")
    person.sees("No K can be played")
    for moves in range(1, 24):
        page.keyboard.press("d")
        person.sees(f"moves: {moves}")
    person.sees("No move is left")
    person.sees("your record leaves this game out")
    person.sees(re.compile(r"Move 4: you chose draw. Play A♠ was better: a [\d.]+% chance"))
    person.tap(page.get_by_role("link", name="Move 4"))
    person.sees("3 of 23")


def test_a_card_slides_to_the_waste(person):
    deal(person, "TriPeaks", 12)
    person.page.evaluate("addEventListener('transitionrun', (e) => { window.slid = e.target; })")
    person.step(card_at(person, "row 4, card 1"))
    person.page.wait_for_function("() => window.slid?.ariaLabel === '7 of diamonds, waste'")


def test_a_stale_tab_and_a_killed_server_cost_nothing(person, here):
    page = person.page
    deal(person, "Black Hole", 1)  # the widest preset, which must fit too
    deal(person, "Golf", 1)
    stale = page.context.new_page()
    stale.goto(page.url)
    stale.get_by_text("moves: 0").wait_for()
    person.step("Draw")
    stale.get_by_role("button", name="Draw").click()
    expect(stale.get_by_role("alert")).to_contain_text("moved on")
    stale.get_by_text("moves: 1").wait_for()
    assert len(saved(person).moves) == 1

    person.server.kill(), person.server.wait()
    person.tap("Draw")
    expect(page.get_by_role("alert")).to_contain_text("Your games are saved")
    person.faults.clear()
    with running(here, "--port", str(urlsplit(page.url).port)):
        person.tap("Draw")
        person.sees("moves: 2")
        person.open()
        person.tap(page.get_by_role("link", name="Golf · deal 1"))
        page.reload()
        person.sees("moves: 2")


def test_the_page_says_so_while_the_rules_are_compiled(person, here, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(here / "empty cache"))
    with running(here) as person.server:
        person.open()
        person.tap("Deal")
        person.sees("Compiling for first use")


def test_quick_taps_and_keys_all_count_on_a_slow_network(person):
    deal(person, "TriPeaks", 12)
    person.slow_down(300)
    person.tap_quickly(card_at(person, "row 4, card 1"), 2, 350)
    person.sees("moves: 1")
    person.tap_quickly("Draw", 8, 200)
    person.sees("moves: 9")
    person.tap_quickly(card_at(person, "stock"), 4, 200)
    person.sees("moves: 13")
    for key in "ddduuuuud":
        person.page.keyboard.press(key)
    person.page.wait_for_function("() => document.querySelector('.notes').innerText.endsWith('11')")
    person.sees("moves: 12")
    assert saved(person).moves[1:] == (28,) * 11


@pytest.mark.parametrize("person", ["phone"], indirect=True)
def test_the_cards_and_buttons_fit_a_small_phone_either_way_up(person):
    page = person.page
    deal(person, "Pyramid", 3)
    person.sees("Microsoft Pyramid")
    for width, height in ((360, 640), (640, 360)):
        page.set_viewport_size({"width": width, "height": height})
        person.has_in_view("Draw", "New deal", *page.locator(".card").all())
        person.tap("Rules")
        person.sees("Keyboard")
        text, close = page.locator("dialog > .stack"), person.button("Close")
        box = text.bounding_box()
        assert box["y"] + box["height"] <= close.bounding_box()["y"]
        person.tap("Close")
    person.tap("Give up")
    person.sees("Give this game up?")
    page.go_back()
    person.sees("Play a solitaire")
    expect(page.get_by_role("dialog")).to_have_count(0)
    winnable = page.get_by_label("Only deals that can be won")
    expect(winnable).to_be_checked()
    page.get_by_label("Deal number").fill("1")
    expect(winnable).not_to_be_checked()
