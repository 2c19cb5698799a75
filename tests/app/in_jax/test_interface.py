"""Pgx's interface, and JAX's transformations."""

import dataclasses
import os
import pickle
import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pyragym
from support.plug_ins import registered

KEY = np.zeros(2, np.uint32)
slow = pytest.mark.slow


def alike(states, others):
    return jax.tree.all(jax.tree.map(np.array_equal, states, others))


def in_a_new_process(code, **variables):
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | variables)


@slow
def test_the_import_is_light_and_make_compiles_nothing_with_numba():
    in_a_new_process(
        "import sys, pyragym.jax\n"
        "assert not {'numba', 'torch'} & set(sys.modules) and 'jax' not in pyragym.__all__\n"
        "for game in ('pyramid', 'golf', 'level'): pyragym.jax.make(game)\n"
        "from pyragym.envs.compiled.jit import _WATCH\n"
        "assert 'torch' not in sys.modules and _WATCH.seconds == 0"
    )


@pytest.mark.parametrize(
    ("game", "keywords", "words"),
    [
        ("klondike", {}, "klondike is not in JAX; use pyramid"),
        ("drinking-bluff", {}, "drinking-bluff is not in JAX"),
        ("tripeeks", {}, "did you mean 'tripeaks'"),
        ("golf", {"observation": "moves"}, "choices: float, compact, table"),
        ("golf", {"reward": "dense"}, "choices: win, shaped"),
        ("golf", {"suite": "winnable"}, "unknown option 'suite'"),
        ("pyramid", {"illegal_action": "raise"}, "unknown option 'illegal_action'"),
        ("pyramid", {"draw": 2}, "draw cannot be 2"),
    ],
)
def test_what_it_lacks_is_a_clear_error(game, keywords, words):
    with pytest.raises(pyragym.UserError, match=words):
        pyragym.jax.make(game, **keywords)


def test_a_game_of_ones_own_is_refused_even_if_it_is_made_from_ours():
    putt = dataclasses.replace(pyragym.make_game("tripeaks").family, name="putt", presets={})
    with registered(putt), pytest.raises(pyragym.UserError, match="putt is not in JAX"):
        pyragym.jax.make("putt")


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pgx", None)
    with pytest.raises(pyragym.UserError, match=r'pip install "\.\[jax\]"'):
        pyragym.jax.make("golf")


@slow
@pytest.mark.parametrize("preset", ["tripeaks", "pyramid"])
def test_it_is_a_pgx_env(preset):
    import pgx
    from pgx._src.api_test import _validate_legal_actions

    env = pickle.loads(pickle.dumps(pyragym.jax.make(preset)))
    state, space = env.init(KEY), pyragym.make_game(preset).observation_space()
    assert isinstance(env, pgx.Env) and isinstance(state, pgx.State)
    assert (env.id, state.env_id, env.num_players) == (preset, preset, 1)
    assert env.observation_shape == space.shape and np.asarray(state.observation) in space
    assert state.legal_action_mask.shape == (env.num_actions,) and state._repr_html_() is None
    assert alike(state, env.init(jax.random.key(0))) and not alike(state, env.init(KEY + 1))
    with pytest.raises(pyragym.UserError, match="step needs a key"):
        env.step(state, 0)

    # The last action and the draw are legal at the start, and JAX would wrap or clip to them.
    for action in (-1, -2, env.num_actions, env.num_actions + 255):
        ended = env.step(state, action, KEY)
        assert ended.terminated and ended.rewards == 0 and alike(ended._position, state._position)
    _validate_legal_actions(ended)
    assert alike(env.step(ended, int(state.legal_action_mask.argmax()), KEY), ended)


@slow
@pytest.mark.parametrize("preset", ["tripeaks", "pyramid-microsoft"])
def test_a_scan_with_pgxs_wrappers_wins_as_often_as_the_compiled_game(preset):
    from pgx.experimental import act_randomly, auto_reset

    env, games = pyragym.jax.make(preset, reward="shaped"), 4000

    def play(states, key):
        keys = jax.random.split(key, games + 1)
        removals = states.legal_action_mask.at[:, -1 - (preset != "tripeaks") :].set(False)
        liked = jnp.where(removals.any(1, keepdims=True), removals, states.legal_action_mask)
        step = jax.vmap(auto_reset(env.step, env.init))
        states = step(states, act_randomly(keys[0], liked), keys[1:])
        return states, (states.rewards[:, 0], states.terminated)

    def run(key):
        states = jax.vmap(env.init)(jax.random.split(key, games))
        return jax.lax.scan(play, states, jax.random.split(jax.random.fold_in(key, 1), 120))

    program = jax.jit(run).lower(KEY)
    assert "callback" not in program.as_text()
    _, (rewards, ended) = jax.device_get(program.compile()(KEY))
    assert ended.any(axis=0).all()
    totals = rewards.cumsum(axis=0)[ended.argmax(axis=0), np.arange(games)]
    (greedy,) = pyragym.evaluate(preset, "greedy", 40_000, baseline="greedy")["agents"]
    assert np.mean(totals > 0.99) == pytest.approx(greedy["mean"], abs=0.02)


@slow
def test_a_game_that_a_wrapper_deals_again_or_cuts_short_is_observed_as_it_lies():
    from pgx.experimental import auto_reset

    env, keys = pyragym.jax.make("tripeaks"), jax.random.split(KEY, 20)
    states, illegal = jax.vmap(env.init)(keys), np.zeros(20, int)
    again = jax.jit(jax.vmap(auto_reset(env.step, env.init)))(states, illegal, keys)
    assert again.terminated.all() and not again._step_count.any()
    assert np.array_equal(jax.vmap(env.observe)(again), again.observation)
    cut = states.replace(truncated=np.ones(20, bool))
    assert alike(jax.vmap(env.step)(cut, cut.legal_action_mask.argmax(1), keys), cut)


@slow
@pytest.mark.parametrize("preset", ["level", "pyramid"])
def test_an_accelerators_way_to_observe_gives_the_same(preset, monkeypatch):
    env = pyragym.jax.make(preset)
    states = jax.vmap(env.init)(jax.random.split(KEY, 50))
    states = jax.vmap(env.step)(
        states, states.legal_action_mask.argmax(1), jax.random.split(KEY, 50)
    )
    monkeypatch.setattr(jax.lax, "platform_dependent", lambda cpu, default: default())
    assert np.array_equal(jax.jit(jax.vmap(env.observe))(states), states.observation)


@slow
@pytest.mark.parametrize("preset", ["level", "tuts-tomb"])
def test_64_bit_mode_changes_nothing(preset):
    def two_states():
        env = pyragym.jax.make(preset, reward="shaped")
        state = env.init(KEY)
        return jax.device_get((state, env.step(state, state.legal_action_mask.argmax(), KEY)))

    usual = two_states()
    with jax.enable_x64():
        assert alike(two_states(), usual)


@slow
def test_a_sharded_batch_stays_sharded_and_plays_the_same():
    code = """
import jax, numpy as np, pyragym
by_game, mesh = jax.sharding.PartitionSpec("games"), jax.sharding.Mesh(jax.devices(), "games")
for game in ("tuts-tomb", pyragym.random_levels(3)):
    env = pyragym.jax.make(game)

    def play(keys):
        states = jax.vmap(env.init)(keys)
        return jax.vmap(env.step)(states, states.legal_action_mask.argmax(1), keys).observation

    keys = jax.random.split(jax.random.key(0), 64)
    for way in (play, jax.shard_map(play, mesh=mesh, in_specs=by_game, out_specs=by_game)):
        seen = jax.jit(way)(jax.device_put(keys, jax.NamedSharding(mesh, by_game)))
        assert [len(shard.data) for shard in seen.addressable_shards] == [16] * 4
        assert np.array_equal(seen, play(keys))
"""
    in_a_new_process(code, JAX_NUM_CPU_DEVICES="4", JAX_PLATFORMS="cpu")
