"""The kernels against the plain models, move by move."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyragym
from support.decks import ALL_CARDS
from support.games import SOLITAIRES, every_combination
from support.lockstep import play_in_lockstep


@pytest.mark.slow
@pytest.mark.parametrize("family", ["pyramid", "tripeaks"])
def test_every_combination_of_options(family):
    rng = random.Random(0)

    def mostly_remove(_env, legal):
        return rng.choice(legal[:-1] if len(legal) > 1 and rng.random() < 0.9 else legal)

    combinations = every_combination(family)
    wins = sum(
        play_in_lockstep(
            pyragym.make_game(family, **rules), rng.sample(ALL_CARDS, 52), mostly_remove
        )
        for rules in combinations * max(2, 80 // len(combinations))
    )
    assert wins >= 5, "the endings of won games must be compared too"


@given(st.sampled_from(SOLITAIRES), st.permutations(ALL_CARDS), st.randoms(use_true_random=True))
def test_any_deck_and_any_moves(preset, deck, rng):
    play_in_lockstep(pyragym.make_game(preset), deck, lambda _env, legal: rng.choice(legal))
