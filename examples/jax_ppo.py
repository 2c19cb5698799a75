"""PPO with masks on TriPeaks, with the games and the learner in one compiled program.

python examples/jax_ppo.py [STEPS] [GAMES_PER_DEVICE]

It needs optax. Each device plays its own games, and they all learn from the mean of their
gradients. To try that on a CPU, set JAX_NUM_CPU_DEVICES=2.
"""

import functools
import itertools
import sys

import jax
import jax.numpy as jnp
import optax
from pgx.experimental import auto_reset

import pyragym

GAMES, ROLLOUT, MINIBATCHES, HIDDEN = 1024, 16, 8, (128, 64)
GAMMA, LAMBDA, CLIP, LEARNING_RATE, VALUE_WEIGHT = 0.99, 0.7, 0.2, 3e-3, 5.0
FIRST_ENTROPY, LAST_ENTROPY = 0.06, 0.02

ENV = pyragym.jax.make("tripeaks", reward="shaped")
OPTIMIZER = optax.chain(optax.clip_by_global_norm(0.5), optax.scale_by_adam(eps=1e-5))
MESH = jax.sharding.Mesh(jax.devices(), "games")
SHARED, SPLIT = jax.P(), jax.P("games")


def new_weights(key):
    shapes = list(itertools.pairwise([*ENV.observation_shape, *HIDDEN, 1 + ENV.num_actions]))
    gains, keys = [*[2**0.5] * len(HIDDEN), 0.01], jax.random.split(key, len(shapes))
    return [
        (jax.nn.initializers.orthogonal(gain)(key, shape), jnp.zeros(shape[1]))
        for gain, key, shape in zip(gains, keys, shapes, strict=True)
    ]


def network(weights, observations, masks):
    """The log-probability of each action, and the value."""
    units = observations
    for layer, (weight, bias) in enumerate(weights):
        units = (jax.nn.relu(units) if layer else units) @ weight + bias
    return jax.nn.log_softmax(jnp.where(masks, units[:, 1:], -1e9)), units[:, 0]


@jax.jit
def policy(weights, observations, masks):
    return network(weights, observations, masks)[0].argmax(axis=1)


def of_actions(per_action, actions):
    return jnp.take_along_axis(per_action, actions[:, None], axis=1)[:, 0]


def collect(weights, states, key):
    """The states after a rollout, and its steps as [step, game, ...]."""

    def play(states, key):
        keys = jax.random.split(key, 1 + len(states.rewards))
        seen = states.observation, states.legal_action_mask
        log_chances, values = network(weights, *seen)
        actions = jax.random.categorical(keys[0], log_chances)
        states = jax.vmap(auto_reset(ENV.step, ENV.init))(states, actions, keys[1:])
        outcome = values, states.rewards[:, 0], states.terminated
        return states, ((*seen, actions, of_actions(log_chances, actions)), outcome)

    def look_back(later, outcome):
        (later_value, later_advantage), (value, reward, ended) = later, outcome
        advantage = reward + GAMMA * ~ended * (later_value + LAMBDA * later_advantage) - value
        return (value, advantage), (advantage, value + advantage)

    states, (played, outcomes) = jax.lax.scan(play, states, jax.random.split(key, ROLLOUT))
    _, last_values = network(weights, states.observation, states.legal_action_mask)
    _, targets = jax.lax.scan(look_back, (last_values, 0 * last_values), outcomes, reverse=True)
    return states, (*played, *targets)


def ppo_loss(weights, minibatch, entropy_weight):
    observations, masks, actions, old_log_chances, advantages, returns = minibatch
    log_chances, values = network(weights, observations, masks)
    ratio = jnp.exp(of_actions(log_chances, actions) - old_log_chances)
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    gain = jnp.minimum(ratio * advantages, ratio.clip(1 - CLIP, 1 + CLIP) * advantages)
    entropy = -(jnp.exp(log_chances) * log_chances).sum(axis=1)
    return (VALUE_WEIGHT * (values - returns) ** 2 - gain - entropy_weight * entropy).mean()


def update(carried, schedule):
    """One rollout on this device, and one pass over it."""
    (learner, states), (key, share_left) = carried, schedule
    play_key, order_key = jax.random.split(jax.random.fold_in(key, jax.lax.axis_index("games")))
    states, steps = collect(learner[0], states, play_key)
    steps = [column.reshape(-1, *column.shape[2:]) for column in steps]
    entropy_weight = LAST_ENTROPY + share_left * (FIRST_ENTROPY - LAST_ENTROPY)

    def learn(learner, rows):
        (weights, moments), minibatch = learner, [column[rows] for column in steps]
        gradient = jax.lax.pmean(jax.grad(ppo_loss)(weights, minibatch, entropy_weight), "games")
        direction, moments = OPTIMIZER.update(gradient, moments)
        return (optax.tree.add_scale(weights, -LEARNING_RATE * share_left, direction), moments), ()

    order = jax.random.permutation(order_key, len(steps[0])).reshape(MINIBATCHES, -1)
    return (jax.lax.scan(learn, learner, order)[0], states), ()


# JAX's check of what varies by device would refuse the branches in Pgx's `auto_reset`.
@jax.jit
@jax.shard_map(
    mesh=MESH, in_specs=(SHARED, SPLIT, SHARED), out_specs=(SHARED, SPLIT), check_vma=False
)
def run_updates(learner, states, schedule):
    return jax.lax.scan(update, (learner, states), schedule)[0]


def begin(key, games):
    """The weights with their optimizer's state, and the games of all devices."""
    weights_key, deal_key = jax.random.split(key)
    weights = new_weights(weights_key)
    states = jax.vmap(ENV.init)(jax.random.split(deal_key, games * MESH.size))
    learner = jax.device_put((weights, OPTIMIZER.init(weights)), jax.NamedSharding(MESH, SHARED))
    return learner, jax.device_put(states, jax.NamedSharding(MESH, SPLIT))


def train(steps, games=GAMES, seed=0, **tracking):
    """In five equal parts, with a validation after each."""
    steps_an_update = ROLLOUT * games * MESH.size
    updates = max(steps // steps_an_update // 5, 1)  # in a part
    first_key, key = jax.random.split(jax.random.key(seed))
    keys = jax.random.split(key, (5, updates))
    shares_left = jnp.linspace(1, 0, keys.size, endpoint=False).reshape(keys.shape)
    learner, states = begin(first_key, games)
    with pyragym.track("tripeaks", algo="ppo in jax", seed=seed, **tracking) as run:
        for part, schedule in enumerate(zip(keys, shares_left, strict=True), 1):
            learner, states = jax.block_until_ready(run_updates(learner, states, schedule))
            run.log(part * updates * steps_an_update, functools.partial(policy, learner[0]))
    return run


if __name__ == "__main__":
    finished = train(*map(int, sys.argv[1:] or [20_000_000]))
    print(f"{finished.result}\n\nThe report is in {finished.folder}")
