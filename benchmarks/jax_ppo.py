"""A fully jitted PPO on Pgx's Leduc, in the peers' venv: python jax_ppo.py SETTINGS_AS_JSON.

One compiled call collects a rollout by self-play and learns from it. It prints its steps a second,
and its payoff against a random player before and after, to show that it does learn.
"""

import itertools
import json
import sys
import time
from types import SimpleNamespace
from typing import Any

import jax
import jax.numpy as jnp
import optax
import pgx
from pgx.experimental import auto_reset

SECONDS = 4.0
ENV = pgx.make("leduc_holdem")


def new_weights(key: Any, hidden: list[int]) -> list[Any]:
    widths = [*ENV.observation_shape, *hidden, ENV.num_actions + 1]
    gains, keys = [*[2**0.5] * len(hidden), 0.01], jax.random.split(key, len(widths) - 1)
    return [
        (jax.nn.initializers.orthogonal(gain)(own_key, shape), jnp.zeros(shape[1]))
        for gain, own_key, shape in zip(gains, keys, itertools.pairwise(widths), strict=True)
    ]


def network(weights: list[Any], observations: Any, masks: Any) -> tuple[Any, Any]:
    """The log-probability of each action, and the value for the player to act."""
    units = observations.astype(jnp.float32)
    for index, (weight, bias) in enumerate(weights):
        units = (jax.nn.relu(units) if index else units) @ weight + bias
    return jax.nn.log_softmax(jnp.where(masks, units[:, 1:], -1e9)), units[:, 0]


def taken(per_action: Any, actions: Any) -> Any:
    return jnp.take_along_axis(per_action, actions[:, None], 1)[:, 0]


def collect(weights: Any, games: Any, key: Any, settings: Any) -> tuple[Any, Any]:
    def play(games: Any, key: Any) -> tuple[Any, Any]:
        keys, seen = (
            jax.random.split(key, settings.envs + 1),
            (games.observation, games.legal_action_mask),
        )
        log_chances, values = network(weights, *seen)
        actions = jax.random.categorical(keys[0], log_chances)
        after = jax.vmap(auto_reset(ENV.step, ENV.init))(games, actions, keys[1:])
        # What the next position is worth to the player who acted, as a share of its value.
        share = ~after.terminated * jnp.where(after.current_player == games.current_player, 1, -1)
        rewards = taken(after.rewards, games.current_player)
        return after, (*seen, actions, taken(log_chances, actions), values, rewards, share)

    def look_back(later: Any, step: Any) -> tuple[Any, Any]:
        (later_advantage, later_value), (value, reward, share) = later, step
        future = later_value + settings.gae_lambda * later_advantage
        advantage = reward + settings.gamma * share * future - value
        return (advantage, value), advantage

    games, steps = jax.lax.scan(play, games, jax.random.split(key, settings.rollout_steps))
    _, last = network(weights, games.observation, games.legal_action_mask)
    _, advantages = jax.lax.scan(look_back, (0 * last, last), steps[4:], reverse=True)
    columns = (*steps[:4], advantages, advantages + steps[4])
    return games, [column.reshape(-1, *column.shape[2:]) for column in columns]


def loss(weights: Any, minibatch: Any, settings: Any) -> Any:
    observations, masks, actions, old_log_chances, advantages, returns = minibatch
    log_chances, values = network(weights, observations, masks)
    ratio = jnp.exp(taken(log_chances, actions) - old_log_chances)
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    clipped = ratio.clip(1 - settings.clip_range, 1 + settings.clip_range)
    gain = jnp.minimum(ratio * advantages, clipped * advantages).mean()
    entropy = -(jnp.exp(log_chances) * log_chances).sum(1).mean()
    return ((values - returns) ** 2).mean() * 0.1 - gain - settings.entropy * entropy


@jax.jit
def payoff_against_random(weights: Any, key: Any) -> Any:
    games, total = jax.vmap(ENV.init)(jax.random.split(key, 20_000)), 0
    for own_key in jax.random.split(key, 8):  # no game is longer
        own, _ = network(weights, games.observation, games.legal_action_mask)
        even = jnp.where(games.legal_action_mask, 0, -1e9)
        logits = jnp.where(games.current_player[:, None] == 0, own, even)
        games = jax.vmap(ENV.step)(games, jax.random.categorical(own_key, logits))
        total += games.rewards[:, 0].mean()
    return total


def main(settings: Any) -> None:
    clipping = optax.clip_by_global_norm(settings.gradient_norm)
    optimizer = optax.chain(clipping, optax.adam(settings.learning_rate))
    size = settings.envs * settings.rollout_steps

    @jax.jit
    def update(learner: Any, games: Any, key: Any) -> tuple[Any, Any, Any]:
        key, play_key, *epoch_keys = jax.random.split(key, 2 + settings.epochs)
        games, steps = collect(learner[0], games, play_key, settings)

        def learn(learner: Any, rows: Any) -> tuple[Any, None]:
            weights, moments = learner
            gradient = jax.grad(loss)(weights, [column[rows] for column in steps], settings)
            change, moments = optimizer.update(gradient, moments)
            return (optax.apply_updates(weights, change), moments), None

        rows = jnp.concatenate([jax.random.permutation(each, size) for each in epoch_keys])
        return jax.lax.scan(learn, learner, rows.reshape(-1, settings.batch_size))[0], games, key

    key = jax.random.PRNGKey(0)
    first = new_weights(key, settings.hidden)
    games = jax.jit(jax.vmap(ENV.init))(jax.random.split(key, settings.envs))
    run = (first, optimizer.init(first)), games, key
    for _ in range(3):  # it compiles
        run = jax.block_until_ready(update(*run))
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        run, steps = jax.block_until_ready(update(*run)), steps + size
    rate = steps / (time.perf_counter() - began)
    payoffs = [float(payoff_against_random(weights, key)) for weights in (first, run[0][0])]
    print(json.dumps([rate, *payoffs]))


if __name__ == "__main__":
    main(SimpleNamespace(**json.loads(sys.argv[1])))
