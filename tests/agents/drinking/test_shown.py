"""The odds that the third tier reads from the table."""

import math

import numpy as np
import pytest
from hypothesis import given, settings

import pyragym
from pyragym.agents.core.features import record_dtype
from pyragym.agents.drinking.features.shown import TIERS
from pyragym.envs.drinking.state import CLAIMING, DRINK, FIRST_CLAIM, PASS
from support.games import positions
from support.tables import act, table, table_options

SHOWN = TIERS[-1]
GROUPS = ("claimer", "target", "bystanders", "other")


def chances(game, states, action):
    """A column for each group, and a row for each state."""
    moves = SHOWN.describe(game.views(states))
    rows = moves.features[moves.actions == action].view(record_dtype(SHOWN.fields))[:, 0]
    return np.stack([rows[group]["chance"] / 2 for group in GROUPS], axis=1)


def now(env, action):
    return dict(zip(GROUPS, chances(env.game, env.batch.states, action)[0], strict=True))


def any_among(cards, copies=3, hand=4):
    return 1 - math.comb(cards - copies, hand) / math.comb(cards, hand)


def test_on_the_first_flip_the_odds_are_those_of_the_deck():
    env = table(["2345", "6789"], "TJJJQK")
    assert now(env, FIRST_CLAIM)["claimer"] == pytest.approx(any_among(51))
    assert now(env, FIRST_CLAIM)["other"] == pytest.approx(any_among(47))


def test_a_pass_and_a_drink_speak_against_the_rank_and_a_call_for_it():
    def after(*moves):
        env = table(["2345", "6789", "2345"], "TTJJQK")
        act(env, *moves)
        return now(env, PASS)["claimer"]

    assert after("pass", "pass", "pass") < 0.02
    drank, called = after("claim 1", "drink"), after("claim 1", "call", "show 1")
    assert drank < after("pass") / 4
    assert called > after("pass") * 2


def test_a_card_shown_is_sure_and_leaves_fewer_for_the_others():
    env = table(["T345", "6789", "2345"], "TTJJQK")
    act(env, "claim 2", "call", "show 0")
    shown, env = now(env, PASS), table(["T345", "6789", "2345"], "TTJJQK")
    act(env, "pass")
    assert shown["bystanders"] > 0.99
    assert shown["claimer"] < 0.7 * now(env, PASS)["claimer"]


@settings(max_examples=15)
@given(table_options("bluff"))
def test_both_players_of_a_claim_get_the_same_public_odds(options):
    game = pyragym.make_game("drinking-bluff", **options)
    states = positions(game, 4)
    states = states.take(np.flatnonzero(states["phase"] == CLAIMING))
    before = chances(game, states, FIRST_CLAIM)
    after = chances(game, game.after(states, FIRST_CLAIM), DRINK)
    assert ((before >= -1e-6) & (before <= 1)).all()
    assert np.array_equal(before[:, :3], after[:, :3])
