"""The rules in JAX against the compiled ones, move for move, with the same cards turned up."""

import functools
import random

import jax
import numpy as np
import pytest

import pyragym
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.compiled.simd import FACE_DOWN
from pyragym.envs.engine.batch import solitaire_batch
from pyragym.envs.games import Game
from support.decks import RANKS, deck_with
from support.games import every_combination
from support.levels import WORST_LAYOUTS, level_of, random_layout

pytestmark = pytest.mark.slow
OBSERVATIONS = ("compact", "float", "table")


def play_in_jax(game, reward, games):
    """For each game, its level and steps. Most players like to remove cards, and a few cheat."""
    envs = {name: pyragym.jax.make(game, observation=name, reward=reward) for name in OBSERVATIONS}
    env, rng = envs["compact"], np.random.default_rng(0)
    observe = jax.jit(jax.vmap(lambda state: {n: each.observe(state) for n, each in envs.items()}))
    step = jax.jit(jax.vmap(env.step))
    keys = functools.partial(rng.integers, 2**32, size=(games, 2), dtype=np.uint32)
    removes = np.arange(env.num_actions) < env.num_actions - 1 - (game.family.name == "pyramid")
    greed, cheats = rng.choice([0, 0.7, 9], (games, 1)), np.arange(games) % 8 == 7
    states, actions = jax.jit(jax.vmap(env.init))(keys()), np.full(games, -1)
    played, is_over = [[] for _ in range(games)], np.zeros(games, bool)
    while True:
        seen, now = jax.device_get((observe(states), states))
        for row in np.flatnonzero(~is_over):
            outcome = now.legal_action_mask[row], now.rewards[row, 0], now.terminated[row]
            played[row].append((actions[row], {n: seen[n][row] for n in seen}, *outcome))
        assert not now.rewards[is_over].any() and now.terminated[is_over].all()
        if (is_over := now.terminated).all():
            return zip(getattr(now._position, "level", [0] * games), played, strict=True)
        allowed = now.legal_action_mask | (cheats & (rng.random(games) < 0.05))[:, None]
        actions = (allowed * (1 + greed * removes + rng.random(allowed.shape))).argmax(axis=1)
        states = step(states, actions, keys())


def deck_that_shows(game, steps):
    """A deck that turns up the cards of these steps."""
    tables = [game.encoding("compact").split(seen["compact"]) for _, seen, *_ in steps]
    ranks, size = {}, game.notation.layout.size
    for table in tables:
        ranks |= {slot: r for slot, r in enumerate(table["layout"]) if 0 < r < FACE_DOWN}
        if "waste" in table:
            # A card that is new to the player has only unseen cards after it, so none has gone.
            line = [r for r in (*table["waste"][::-1], *table["stock"]) if r]
            ranks = dict(zip(range(51, 27, -1), line[::-1], strict=False)) | ranks
            ranks = {place: r for place, r in ranks.items() if r != FACE_DOWN}
        else:
            drawn = tables[0]["stock_size"][0] - table["stock_size"][0]
            ranks.setdefault(size + int(drawn), table["waste_top"][0])
    deck = deck_with({place: RANKS[rank - 1] for place, rank in ranks.items()})
    if game.options.get("ace_starts"):
        assert ranks[size] == 1
        deck[deck.index("As")], deck[size] = deck[size], "As"
    return deck


def wins_that_agree(game, reward="shaped", games=48):
    wins = 0
    for level, steps in play_in_jax(game, reward, games):
        alone = game.variants[level]
        deck = deck_that_shows(alone, steps)
        for name in OBSERVATIONS:
            env = gym_env(alone, name, reward)
            observation, info = env.reset(options={"deck": deck})
            paid, terminated = 0, False
            for number, (action, seen, mask, jax_paid, jax_terminated) in enumerate(steps):
                if number:
                    observation, paid, terminated, _, info = env.step(action)
                np.testing.assert_array_equal(seen[name], observation, strict=True)
                assert (jax_paid, jax_terminated) == (pytest.approx(paid), terminated)
                assert np.array_equal(mask, info["action_mask"] | terminated)
        wins += info["is_success"]
    return wins


def gym_env(game, observation, reward):
    return GameEnv(solitaire_batch(game, 1, observation, reward=reward), None, False, None)


@pytest.mark.parametrize("preset", ["tripeaks", "pyramid-microsoft"])
def test_a_win_pays_alike(preset):
    assert wins_that_agree(pyragym.make_game(preset), "win", games=100)


@pytest.mark.parametrize("preset", ["pyramid", "tuts-tomb", "golf-strict", "black-hole"])
def test_a_preset_plays_alike(preset):
    wins_that_agree(pyragym.make_game(preset))


@pytest.mark.parametrize(
    ("family", "options"),
    [
        pytest.param(family, options, id=f"{family}-{'-'.join(map(str, options.values()))}")
        for family, count in {"pyramid": 8, "tripeaks": 1, "golf": 2, "black-hole": 1}.items()
        for options in random.Random(0).sample(every_combination(family), count)
    ],
)
def test_random_options_play_alike(family, options):
    wins_that_agree(pyragym.make_game(family, **options))


def test_random_levels_play_alike():
    rng = random.Random(0)
    layouts = [*WORST_LAYOUTS, *(random_layout(rng) for _ in range(100))]
    levels = [level_of(layout, rng).options for layout in layouts]
    game = Game("level", {name: [level[name] for level in levels] for name in levels[0]})
    assert wins_that_agree(game, games=500)


def test_a_deal_that_allows_no_move_resigns_alike():
    assert 0 < wins_that_agree(pyragym.make_game("o\n", stock=0)) < 24
