"""The JAX envs beside Pgx's Leduc, on JAX's first device: python benchmarks/jax_speed.py [BATCH].

Each is one jitted scan with Pgx's `auto_reset`. Unlike the other benchmarks, it includes the time
to choose actions. Without BATCH it plays 1,024 envs on one core.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from timing import BATCH, pin_to_one_core, spread

import pyragym
from pyragym.eval.blocks import align

if not sys.argv[1:]:
    pin_to_one_core()  # before Pgx starts JAX's threads

import pgx
from pgx.experimental import act_randomly, auto_reset

STEPS, PASSES = 200, 7
GAMES = ("tripeaks", "pyramid", "golf", "level")


def first_in_a_random_order(key: Any, masks: Any) -> Any:
    """Evenly among the legal actions. All the envs share the order, which makes it nearly free."""
    order = jax.random.permutation(key, masks.shape[1])
    return jnp.argsort(order)[(masks * order.astype(jnp.int8)).max(axis=1)]


def timer(env: Any, batch: int, choose: Callable[..., Any]) -> Callable[[], float]:
    """Each call plays on, and returns its steps a second."""

    def play(states: Any, key: Any) -> tuple[Any, Any]:
        choice_key, step_key = jax.random.split(key)
        actions = choose(choice_key, states.legal_action_mask)
        step = jax.vmap(auto_reset(env.step, env.init))
        return step(states, actions, jax.random.split(step_key, batch)), None

    scan = jax.jit(lambda states, key: jax.lax.scan(play, states, jax.random.split(key, STEPS))[0])
    key = jax.random.key(0)
    states = jax.jit(jax.vmap(env.init))(jax.random.split(key, batch))

    def steps_a_second() -> float:
        nonlocal states, key
        key, _ = jax.random.split(key)
        began = time.perf_counter()
        states = jax.block_until_ready(scan(states, key))
        return batch * STEPS / (time.perf_counter() - began)

    steps_a_second()  # it compiles
    return steps_a_second


def compare(envs: dict[str, Any], batch: int, choose: Callable[..., Any]) -> str:
    envs = {"Pgx leduc_holdem": pgx.make("leduc_holdem")} | envs
    timers = [timer(env, batch, choose) for env in envs.values()]
    passes = [[each() for each in timers] for _ in range(PASSES)]
    table = [[f"env, with {choose.__name__}", "million steps a second", "against Leduc"]]
    for column, name in enumerate(envs):
        speed = statistics.median(each[column] for each in passes) / 1e6
        table.append([name, f"{speed:.3g}", spread((each[column] / each[0] for each in passes), 2)])
    return align(table)


def main(batch: int) -> None:
    print(f"JAX {jax.__version__} on {jax.devices()[0].device_kind}, {batch:,} envs\n")
    envs = {
        f"{game}, {observation}": pyragym.jax.make(game, observation=observation)
        for observation in ("float", "compact")
        for game in GAMES
    }
    print(compare(envs, batch, first_in_a_random_order), end="\n\n")
    print(compare(dict(list(envs.items())[:2]), batch, act_randomly))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else BATCH)
