"""Watching in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import pyragym

pytestmark = pytest.mark.browser


def test_two_agents_are_watched_side_by_side_and_one_is_taken_over(person):
    page = person.page
    person.open("watch")
    page.get_by_label("Deal number").fill("11")
    person.sees("Watch an agent")
    person.tap("Watch")
    person.sees("0 of 50")
    best, tips = (page.locator(".pane").nth(index) for index in range(2))

    person.tap("Where they part")
    person.sees("11 of 50")
    for pane, card, figures in ((best, "♥", ""), (tips, "♠", " 25%")):
        expect(pane.get_by_role("row").filter(has_text="played")).to_contain_text(f"Play Q{card}")
        queen = pane.get_by_role("img", name="queen of hearts")
        expect(queen.locator(".badge")).to_have_text(re.compile(rf"a{figures}\d+\.\d%"))

        if page.viewport_size["width"] > 900:
            person.has_in_view(pane.get_by_role("table"))
    expect(page.get_by_role("button", name="Costly move 12, by tips")).to_be_visible()

    expect(page.get_by_role("img", name=", face down")).to_have_count(0)
    page.get_by_label("Show hidden cards").check()
    expect(best.get_by_role("img", name=", face down").first).to_be_visible()
    page.get_by_label("Show hidden cards").uncheck()
    expect(page.get_by_role("img", name=", face down")).to_have_count(0)

    page.get_by_role("slider").fill("48")
    person.tap("Play")
    person.sees("50 of 50")
    person.tap("Back"), person.tap("Back"), person.tap("Step")
    page.wait_for_url("**?move=49")
    page.reload()
    person.sees("49 of 50")
    person.tap(tips.get_by_role("button", name="Take over"))
    person.sees("moves: 49")
    person.open("watch")
    expect(page.get_by_label("Deal number")).to_have_value("11")


def test_a_replay_file_is_opened_and_paused(person, here):
    page = person.page
    pyragym.evaluate("drinking-bluff", "solid", deal=[1, 2], record="games.jsonl")
    (here / "notes.txt").write_text("not a game")
    person.open("watch")
    page.get_by_label("Open a file of replays").set_input_files(here / "notes.txt")
    expect(page.get_by_role("alert")).to_contain_text("That file, line 1")
    person.faults.clear()
    page.get_by_label("Open a file of replays").set_input_files(here / "games.jsonl")
    person.sees("The games of this file")
    person.tap(page.get_by_role("link", name=re.compile("solid gave.*from seat 1")).first)
    person.sees("Moves for solid")
    expect(page.locator(".hands .badge")).to_have_count(3)
    page.get_by_label("As seen by").select_option("1")
    person.sees("would give their cards away")
    expect(page.get_by_text("Nobody")).to_have_count(0)
    person.tap("Next turn")
    person.sees("Moves for tips")

    person.tap("Play")
    page.wait_for_function("() => document.querySelector('[type=range]').value > 1")
    person.tap("Pause")
    paused_at = page.get_by_role("slider").input_value()
    page.wait_for_timeout(2000)
    assert page.get_by_role("slider").input_value() == paused_at
