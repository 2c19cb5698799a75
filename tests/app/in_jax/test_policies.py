"""A policy in JAX is scored as it stands."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pyragym
from support.games import positions

pytestmark = pytest.mark.slow


class TakesTurns:
    """It draws at every third turn if it may, and so must get its own game's state back."""

    def __init__(self, library):
        self.library, self.sizes = library, set()

    def initial_state(self, games):
        return self.library.zeros(games, "int32")

    def __call__(self, observations, masks, state):
        self.sizes.add(len(masks))
        first = self.library.argmax(masks, axis=1)
        draws = (state % 3 == 2) & masks[:, -1]
        return self.library.where(draws, masks.shape[1] - 1, first), (state + first).astype("int32")

    def values(self, observations):
        self.sizes.add(len(observations))
        return self.library.max(observations[:, -14:-13], axis=1)


def outcomes(policy):
    row = pyragym.evaluate("tripeaks", policy, 300)["agents"][0]
    return [row[key] for key in ("wins", "cards_left", "longest_run", "illegal_moves")]


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def test_actions_and_narrow_probabilities_are_accepted():
    @jax.jit
    def certain(observations, masks):
        return jax.nn.one_hot(masks.argmax(axis=1), masks.shape[1], dtype=jnp.bfloat16)

    assert outcomes(jax.jit(first_legal)) == outcomes(certain) == outcomes(first_legal)


def test_it_is_asked_in_few_sizes_of_batch_and_plays_the_same():
    plain, in_jax = TakesTurns(np), TakesTurns(jnp)
    assert outcomes(plain) == outcomes(in_jax)
    assert len(plain.sizes) > 20 and in_jax.sizes <= {300, *(2**power for power in range(10))}


def test_its_values_are_those_of_the_positions_that_were_asked():
    game = pyragym.make_game("tripeaks")
    views = game.views(positions(game, 2))
    plain, in_jax = (pyragym.make_agent(TakesTurns(library), game) for library in (np, jnp))
    for some in (views[:5], views[5:18]):
        np.testing.assert_array_equal(in_jax.action_values(some), plain.action_values(some))
    assert in_jax.function.sizes != plain.function.sizes


def test_the_benchmark_takes_it(here):
    policies = first_legal, jax.jit(first_legal)
    plain, in_jax = (pyragym.benchmark(each, tracks=["solitaire"], quick=True) for each in policies)
    assert in_jax["score"] == plain["score"]
