import warnings

import pytest

import pyragym
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.decks import parse_deck
from support.cli import cli, cli_error, cli_json


@pytest.mark.parametrize(
    ("text", "number"), [("17", 17), (" #017 ", 17), ("1_000", 1000), ("1,000,000,001", 10**9 + 1)]
)
def test_a_number_as_people_write_it(text, number):
    with warnings.catch_warnings(action="error"):
        assert parse_deal(text) == number


@pytest.mark.parametrize(
    "text", ["1-10", "1,2,3", "10,20", "1-1000", "1 2", "1,", "pysol:1-10", "pysol:1,2,3"]
)
def test_a_range_or_a_list_is_not_run_together(text):
    for command in ("play",) if "-" in text else ("play", "solve"):  # solve takes a range
        assert "looks like a range or a list" in cli_error(command, "tripeaks", "--deal", text)


@pytest.mark.parametrize(("text", "number"), [("100,200", 100200), ("pysol:1-1000", 11000)])
def test_groups_of_digits_that_could_be_several_deals_get_a_notice(text, number, here):
    assert f"is read as the one deal {number}" in cli("play", "tripeaks", "--deal", text).err


@pytest.mark.parametrize("text", ["pysol:ms617", "pysol:#ms617", "PySol: # MS617", "pysol:00617"])
def test_a_low_pysol_deal_as_pysolfc_shows_it(text):
    assert parse_deal(text) == parse_deal("pysol:617")


def test_the_ms_prefix_picks_microsofts_generator_for_high_numbers_too():
    # The first row of Microsoft FreeCell's deal 617, and of its deal 1,000,000.
    assert parse_deal("pysol:ms617").upper().startswith("7D AD 5C 3S 5S 8C 2D AH")
    assert parse_deal("pysol:ms1000000").upper().startswith("2D 6H 6S TH JC 3C 4D TD")
    assert parse_deal("pysol:ms1000000") != parse_deal("pysol:1000000")
    for bad in ("ms617", "pysol:ms", f"pysol:ms{2**33}"):
        with pytest.raises(pyragym.UserError):
            parse_deal(bad)


@pytest.mark.filterwarnings("ignore:1-2345 is read as")
def test_pysol_deals():
    env = pyragym.make_env("pyramid-redeal").unwrapped
    env.reset(options={"deal": "pysol:1"})
    assert env.deck.upper().startswith("JD 2D 9H JC 5D 7H 7C 5H")
    solved = cli_json("solve", "pyramid-redeal", "--deal", "pysol:1")
    assert (solved["deal"], solved["actions"]) == ("pysol:1", pyragym.solve(env).actions)
    assert parse_deal("pysol:1-2345") == parse_deal("PySol:12345")
    for bad in ("pysol:0", "pysol:", "pysol:x", f"pysol:{10**20}", "-1"):
        with pytest.raises(pyragym.UserError):
            parse_deal(bad)


def test_pysol_deal_32000_uses_the_mersenne_twister():
    from pysol_cards.cards import createCards
    from pysol_cards.random import MTRandom

    for number in (32000, 32001):
        expected = [card.rank for card in MTRandom(number).shuffle(createCards(1))][::-1]
        assert (parse_deck(parse_deal(f"pysol:{number}")) >> 2).tolist() == expected
