"""Time one peer, in the peers' own venv, and print its rate as JSON: python peers.py NAME.

No peer has pyragym's games, so these are their own small card games.
"""

import json
import random
import sys
from typing import Any

import numpy as np
from timing import BATCH, Rate, measure, measure_aec


def pgx_leduc() -> Rate:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("leduc_holdem")

    @jax.jit
    def advance(state: Any, actions: Any, key: Any) -> Any:
        keys = jax.random.split(key, BATCH + 1)
        return jax.vmap(auto_reset(env.step, env.init))(state, actions, keys[1:]), keys[0]

    key = jax.random.PRNGKey(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH))

    def step(actions: Any) -> Any:
        nonlocal state, key
        state, key = advance(state, actions, key)
        return state.legal_action_mask.block_until_ready()

    return measure(step, state.legal_action_mask)


def envpool_blackjack() -> Rate:
    import envpool

    envs = envpool.make_gymnasium("Blackjack-v1", num_envs=BATCH, num_threads=1)
    envs.reset()
    always_legal = np.ones((BATCH, 2), np.int8)

    def step(actions: Any) -> Any:
        envs.step(actions)
        return always_legal

    return measure(step, always_legal)


def open_spiel(name: str) -> Rate:
    import pyspiel

    game, rng = pyspiel.load_game(name), random.Random(0)
    state = game.new_initial_state()

    def settle() -> Any:
        nonlocal state
        while True:
            # A solitaire can end at a chance node. In both games all outcomes are equally likely.
            if state.is_chance_node() and (outcomes := state.legal_actions()):
                state.apply_action(rng.choice(outcomes))
            elif state.is_terminal():
                state.returns()
                state = game.new_initial_state()
            else:
                state.rewards()
                state.observation_tensor()
                return state.legal_actions_mask()

    def step(action: int) -> Any:
        state.apply_action(action)
        return settle()

    return measure(step, settle())


def pettingzoo_leduc() -> Rate:
    from pettingzoo.classic import leduc_holdem_v4

    return measure_aec(leduc_holdem_v4.raw_env())  # without its checking wrappers, so at its best


PEERS = {
    "Pgx leduc_holdem": pgx_leduc,
    "EnvPool Blackjack-v1": envpool_blackjack,
    "OpenSpiel leduc_poker": lambda: open_spiel("leduc_poker"),
    "OpenSpiel solitaire": lambda: open_spiel("solitaire"),
    "PettingZoo leduc_holdem_v4": pettingzoo_leduc,
}

if __name__ == "__main__":
    print(json.dumps(PEERS[sys.argv[1]]()))
