"""Whole drinking games in Chromium."""

import pytest
from playwright.sync_api import expect

from pyragym.envs.core.scene import printed_name
from pyragym.envs.notation.replays import read_replays
from support.web import FOLDER, redeal

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>"
OWN = "\N{RIGHT SINGLE QUOTATION MARK}s"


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
    redeal(file, hands, flips)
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

    person.step("First card")
    person.sees("Nobody has a match")
    person.step("Next card")
    person.sees(f"{MARKUP} holds 1 and hands out 1 point")
    person.step("Give to Ann")
    assert (tally_of(person, 0), tally_of(person, 1)) == ([0, 1], [1, 0])
    for _ in range(3):
        person.step("Next card")
    person.sees("Robo holds 1 and hands out 2 points")
    person.has_in_view(person.page.get_by_text("Robo holds 1"), "Next card")
    person.step("Next card")
    person.sees("6 → capped at 4 points")
    person.has_in_view("Give to Guest 4", "Split")

    person.tap("Split")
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
    person.sees("First card")
    assert tally_of(person, 0) == [0, 0]
    person.open("party")
    expect(person.page.get_by_label("Play for")).to_have_value("points")
    expect(person.page.get_by_label("Name of player 8")).to_have_value("Guest 4")


def test_all_the_sips_go_to_one_player_with_one_tap(person):
    players = [("Ann", ""), ("Bob", ""), ("Cat", "")]
    set_up(person, "drinking-quick", players, {}, ["7772", "9234", "A346"], "7TJQK")
    person.step("First card")
    person.step("Give to Cat")
    assert tally_of(person, 2) == [0, 3]
    person.step("Take back")
    assert tally_of(person, 2) == [0, 0]


def see_hands(person, names):
    for name in names:
        person.sees(f"Pass the phone to {name}")
        person.step(f"Show {name}{OWN} hand")
        person.step("I have it: hide")


def test_bluff_mode_with_eight_players(person):
    page = person.page
    names = ["Alexandra", "Alexander", "Cat", "Dan", "Eve", "Fay", "Gus"]
    players = [*((name, "") for name in names), ("Robo", "honest")]
    hands = ["775", "923", "234", "234", "234", "456", "566", "A88"]
    rules = {"Rows in the pyramid": "3", "Cards in a hand": "3"}
    file = set_up(person, "drinking-bluff", players, rules, hands, "T79JQK")

    def faces():
        """Every card that the page holds face up, in sight or not."""
        return page.locator(".card svg text").all_text_contents()

    person.sees("Pass the phone to Alexandra")
    assert faces() == []
    person.step(f"Show Alexandra{OWN} hand")
    dealt = next(read_replays(file)).first_state()[0].hands[0, :3]
    assert faces() == [printed_name(card)[:-1] for card in dealt]
    page.reload()
    person.sees("This hand has been opened once before")
    see_hands(person, names)
    assert faces() == []
    chips = page.get_by_label("Tally").locator("bdi").all_inner_texts()
    assert chips == [*names, "Robo"]

    def claims(name, target, *answers):
        if person.button(f"{name} claims").get_attribute("aria-pressed") != "true":
            person.tap(f"{name} claims")
        person.sees(f"{name} claims the")
        person.has_in_view(f"Claim against {target}", "Gus claims", "Next card")
        for each in (f"Claim against {target}", *answers):
            person.step(each)

    person.step("First card")
    person.tap("Gus claims")  # he speaks first, and is settled last
    claims("Alexandra", "Alexander", "Drink 1")
    claims("Gus", "Cat", "Call for 2", "Show slot 1")
    person.has_in_view(page.get_by_text("Caught!"), page.locator(".showdown b"), "Next card")
    expect(page.locator(".showdown")).to_contain_text("Gus drinks 2")
    person.step("Next card")
    claims("Alexandra", "Cat", "Call for 2", "Show slot 3")
    person.step("Next card")
    claims("Alexander", "Dan", "Call for 2", "Show slot 1")
    person.has_in_view(page.get_by_text("Proved!"), "Next card")
    assert faces() == ["10", "7", "9", "9"]
    for button in ("Next card", "Next card", "Next card", "End the game"):
        person.step(button)

    person.has_in_view(page.get_by_text("The game is over"), page.locator(".titles"))
    for text in ("a bluff that worked", "had it, wrong slot", "a bluff that was caught"):
        person.sees(text)
    for title, name in (("Best Liar", "Alexandra"), ("Eagle Eye", "Cat")):
        expect(page.get_by_role("listitem").filter(has_text=title)).to_contain_text(name)
    assert len(faces()) == 6 + 24
    person.tap(page.get_by_role("link", name="Watch it again"))
    person.sees("These figures are best")


@pytest.mark.parametrize("person", ["phone"], indirect=True)
def test_four_people_make_26_claims_and_11_calls_in_120_taps(person):
    names = ["Ann", "Bob", "Cat", "Dan"]
    hands, claims = ["2345", "2345", "6789", "6789"], 0
    file = set_up(person, "drinking-bluff", [(name, "") for name in names], {}, hands, "TJQK")
    person.taps = 0
    see_hands(person, names)
    person.step("First card")
    for flip in range(15):
        for name, target in [("Ann", "Dan"), ("Cat", "Bob")][: 2 if flip < 11 else 1]:
            claims, is_called = claims + 1, claims < 11
            person.tap(f"{name} claims")
            person.step(f"Claim against {target}")
            person.step(person.page.get_by_role("button", name="Call" if is_called else "Drink"))
            if is_called:
                person.step("Show slot 1")
        person.step("Next card" if flip < 14 else "End the game")
    person.sees("The game is over")
    end = next(read_replays(file)).states()[-1][0]
    assert (end.claims.sum(), end.calls.sum(), person.taps) == (26, 11, 113)


@pytest.mark.parametrize("person", ["phone"], indirect=True)
@pytest.mark.parametrize("latency", [0, 300])
def test_a_double_tap_never_answers_the_next_question(person, latency):
    players = [("Ann", ""), ("Bob", "")]
    file = set_up(person, "drinking-bluff", players, {}, ["7752", "9234"], "T7JQK")
    person.slow_down(latency)
    for target, seen, moves in (
        (f"Show Ann{OWN} hand", "I have it: hide", 0),
        ("I have it: hide", "Pass the phone to Bob", 0),
        (f"Show Bob{OWN} hand", "I have it: hide", 0),
        ("I have it: hide", "First card", 0),
        ("First card", "Who claims the 10?", 0),
        ("Next card", "Who claims the 7?", 2),
        ("Ann claims", "Against whom?", 2),
        ("Claim against Bob", "Call for 2", 3),
        ("Call for 2", "from memory", 4),
    ):
        person.tap_quickly(target, 2, 350)
        person.sees(seen)
        assert len(next(read_replays(file)).moves) == moves
