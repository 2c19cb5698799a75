import numpy as np
import pytest
from scipy import stats

import pyragym
from pyragym.envs.core.cards import format_deck
from pyragym.envs.core.deals import LAST_DEAL
from pyragym.envs.notation.decks import parse_deck
from support.decks import ALL_CARDS


def documented_deal(number):
    """The recipe in docs/decks.md, in Python's own integers."""

    def mix(x):
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    deck = list(ALL_CARDS)
    for i in range(51, 0, -1):
        bits = mix((mix(number) + (i + 1) * 0x9E3779B97F4A7C15) % 2**64)
        j = (bits >> 32) * (i + 1) >> 32
        deck[i], deck[j] = deck[j], deck[i]
    return " ".join(deck)


@pytest.mark.parametrize("game", ["pyramid", "tripeaks"])
@pytest.mark.parametrize("number", [0, 1, 17, 10**9, 2**32, LAST_DEAL])
def test_a_deal_number_follows_the_documented_recipe(game, number):
    env = pyragym.make_env(game).unwrapped
    env.reset(options={"deal": number})
    assert (env.deal, env.deck) == (number, documented_deal(number))


def test_every_card_is_as_likely_in_every_place():
    decks = pyragym.make_game("tripeaks").deal(range(20_000))["cards"]
    table = np.array([np.bincount(decks[:, place] - 4) for place in range(52)])
    assert stats.chi2_contingency(table).pvalue > 0.001


def test_a_typed_deck_gives_the_same_game_as_its_number():
    env = pyragym.make_env("pyramid").unwrapped
    numbered, _ = env.reset(options={"deal": 17})
    typed, _ = env.reset(options={"deck": env.deck})
    assert np.array_equal(numbered, typed)
    assert env.deal is None


@pytest.mark.parametrize(
    "deck",
    [
        ALL_CARDS,
        ", ".join(ALL_CARDS).upper(),
        "\r\n".join(ALL_CARDS).replace("T", "10") + "\r\n",
        ";\t".join(ALL_CARDS).lower(),
    ],
)
def test_ways_to_type_a_deck(deck):
    assert format_deck(parse_deck(deck)).split() == ALL_CARDS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"deck": ["7s" if c == "7h" else c for c in ALL_CARDS]},
            "7s appears twice, and 7h is missing",
        ),
        ({"deck": ALL_CARDS[1:]}, "not 51: Ac is missing"),
        ({"deck": [*ALL_CARDS, "Ac"]}, "not 53: Ac appears twice"),
        ({"deck": ["Ac", "Qx", *ALL_CARDS[2:]]}, "line 1, card 2: 'Qx'.*did you mean 'Q"),
        ({"deck": ""}, "not 0"),
        ({"deck": 5}, "a deck is text"),
        ({"deal": -1}, "from 0 to"),
        ({"deal": 2**53}, "from 0 to"),
        ({"deal": 1.5}, "whole number"),
        ({"deal": True}, "whole number"),
        ({"deal": 1, "deck": ALL_CARDS}, "not both"),
        ({"dael": 1}, "did you mean 'deal'"),
    ],
)
def test_a_bad_reset_names_the_cause_and_keeps_the_game(options, message):
    env = pyragym.make_env("tripeaks").unwrapped
    env.reset(seed=3)
    before = env.get_state()
    with pytest.raises(pyragym.UserError, match=message):
        env.reset(seed=4, options=options)
    assert env.get_state() == before
