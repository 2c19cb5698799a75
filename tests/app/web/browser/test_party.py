"""Whole drinking games in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from pyragym.envs.core.scene import printed_name
from pyragym.envs.notation.replays import read_replays
from support.tables import table_deck
from support.web import FOLDER

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>"


def set_up(person, mode, players, rules, hands, flips):
    """`players` are (name, agent). The deal is then swapped for one with these hands and flips."""
    page = person.page
    person.open("party")
    for _ in players[2:]:
        person.tap("Add a player")
    page.get_by_label("Mode").select_option(mode)
    for number, (name, agent) in enumerate(players, 1):
        page.get_by_label(f"Name of player {number}").fill(name)
        page.get_by_label(f"Who plays as player {number}").select_option(agent)
    person.tap(page.get_by_text("House rules", exact=True))
    for label, value in rules.items():
        page.get_by_label(label).select_option(value)
    person.sees("Largest penalty")
    person.tap("Deal")
    page.wait_for_url("**/game/*")
    (file,) = (FOLDER / "played").glob("*.jsonl")
    deck = f'"deck":"{" ".join(table_deck(hands, flips))}"'
    text = re.sub(r'"deal":\d+', deck, file.read_text())
    file.write_text(
        re.sub(r'"moves":.*?,"forfeited"', '"moves":[],"payoffs":null,"forfeited"', text)
    )
    page.reload()
    return file


def tally_of(person, seat):
    chip = person.page.get_by_label("Tally").get_by_role("listitem").nth(seat)
    expect(chip).to_be_in_viewport()
    return [int(count) for count in chip.locator("b").all_inner_texts()]


def test_quick_mode_with_eight_players_and_points(person):
    players = [("Ann", ""), (MARKUP, ""), ("Robo", "best"), *((f"Guest {n}", "") for n in range(5))]
    rules = {
        "Rows in the pyramid": "3",
        "Cards in a hand": "3",
        "Largest penalty": "4",
        "Play for": "points",
    }
    hands = ["KK2", "934", "534", "A34", "A34", "A67", "A67", "267"]
    file = set_up(person, "drinking-quick", players, rules, hands, "T9JQ5K")

    person.step("Turn the next card")
    person.sees("Nobody has a match")
    person.step("Turn the next card")
    person.sees(f"{MARKUP} holds 1 and hands out 1 point")
    person.step("Give one to Ann")
    assert (tally_of(person, 0), tally_of(person, 1)) == ([0, 1], [1, 0])
    for _ in range(3):
        person.step("Turn the next card")
    person.sees("Robo holds 1 and hands out 2 points")
    person.step("Turn the next card")
    person.sees("6 → capped at 4 points")

    person.tap("Robo")
    expect(person.button("Hand out")).to_be_disabled()
    person.tap("Guest 4")
    person.tap("Rest to Guest 4")
    person.step("Hand out")
    person.sees("Robo +1 point, Guest 4 +3 points")
    expect(person.page.get_by_role("listitem").filter(has_text="Pyramid King")).to_contain_text(
        "Ann"
    )
    (replay,) = read_replays(file)
    assert (
        tally_of(person, 0)[0] == 4
        and replay.payoffs[0] > 0
        and not person.page.locator("main img").count()
    )

    person.tap("Play again")
    person.sees("Tap the glowing card")
    assert tally_of(person, 0) == [0, 0]


def test_bluff_mode_on_one_phone(person):
    page, players = person.page, [("Ann", ""), ("Bob", ""), ("Robo", "honest")]
    file = set_up(
        person,
        "drinking-bluff",
        players,
        {"Rows in the pyramid": "3"},
        ["775K", "9234", "AA68"],
        "T79JQA",
    )
    hands = next(read_replays(file)).first_state()[0].hands

    def faces():
        """Every card that the page holds face up, in sight or not."""
        return page.locator(".card svg text").all_text_contents()

    for seat, name in enumerate(["Ann", "Bob"]):
        person.sees(f"Pass the phone to {name}")
        assert faces() == []
        person.step("Show my hand")
        assert faces() == [printed_name(card)[:-1] for card in hands[seat]]
        person.step("I have it: hide")
    page.reload()
    person.sees("Tap the glowing card")
    assert faces() == []

    def turn(name, *choices):
        person.sees(f"Pass the phone to {name}")
        assert not page.locator(".choices").count() and tally_of(person, 0)
        person.tap(f"I am {name}")
        for choice in choices:
            person.step(choice)

    person.step("Turn the next card")
    turn("Ann", "Claim against Bob")
    turn("Bob", "Drink 1", "Pass", "Turn the next card")
    turn("Ann", "Claim against Bob")
    turn("Bob", "Call for 2")
    turn("Ann", "Show slot 3")
    person.sees(re.compile("slot 3 is 5.: Ann drinks 2"))
    turn("Bob", "Pass", "Turn the next card")
    turn("Ann", "Pass")
    turn("Bob", "Claim against Ann")
    turn("Ann", "Call for 2")
    turn("Bob", "Show slot 1")
    for _ in range(3):
        person.step("Turn the next card")
        turn("Ann", "Pass")
        turn("Bob", "Pass")
    if page.get_by_role("heading", name="Pass the phone to Ann").is_visible():  # Robo chose her
        person.tap("I am Ann")
    person.step("Drink 3")

    for text in ("Pyramid King", "Heavy Hitter", "a bluff that worked", "had it, wrong slot"):
        person.sees(text)
    for title, name in (("Best Liar", "Ann"), ("Eagle Eye", "Bob")):
        expect(page.get_by_role("listitem").filter(has_text=title)).to_contain_text(name)
    assert len(faces()) == 6 + 12 and tally_of(person, 2) == [3, 0]
    person.tap(page.get_by_role("link", name="Watch it again"))
    person.sees("Moves for best")
