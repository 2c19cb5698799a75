"""A tree search with Mctx, on Golf. It cannot peek, since the state holds no hidden card.

python examples/mctx_search.py [GAMES]

It needs mctx. Each edge of a tree turns up one card, which may be a lucky one, so every move is
chosen by several trees together. A playout values each leaf.
"""

import sys

import jax
import jax.numpy as jnp
import mctx
from scipy import stats

import pyragym

TREES, SIMULATIONS, BATCH = 16, 16, 50

# Wins are too rare to tell moves apart, so "shaped" also pays for each card.
ENV = pyragym.jax.make("golf", observation="compact", reward="shaped")
# The prior likes a card the more, the longer its column is, and likes the draw least.
LIKING = jnp.linspace(0, 1, ENV.num_actions).at[-1].set(-2.0)


def prior(state):
    return jnp.where(state.legal_action_mask, LIKING, -jnp.inf)


def play_out(state, key, choose):
    """The rewards from here to the end of the game."""

    def play(carried):
        state, total, key = carried
        key, choice_key, card_key = jax.random.split(key, 3)
        state = ENV.step(state, choose(state, choice_key), card_key)
        return state, total + state.rewards[0], key

    return jax.lax.while_loop(lambda carried: ~carried[0].terminated, play, (state, 0.0, key))[1]


def by_prior(state, _key):
    return prior(state).argmax()


def judge(states, key):
    keys = jax.random.split(key, len(states.rewards))
    values = jax.vmap(lambda state, key: play_out(state, key, by_prior))(states, keys)
    return {"prior_logits": prior(states), "value": values}


def expand(_weights, key, actions, states):
    keys = jax.random.split(key, 1 + len(actions))
    states = jax.vmap(ENV.step)(states, actions, keys[1:])
    outcome = {"reward": states.rewards[:, 0], "discount": 1.0 - states.terminated}
    return mctx.RecurrentFnOutput(**outcome, **judge(states, keys[0])), states


def by_search(state, key):
    root_key, search_key = jax.random.split(key)
    roots = jax.tree.map(lambda leaf: jnp.repeat(leaf[None], TREES, axis=0), state)
    root = mctx.RootFnOutput(embedding=roots, **judge(roots, root_key))
    found = mctx.gumbel_muzero_policy(
        (), search_key, root, expand, SIMULATIONS, ~roots.legal_action_mask, gumbel_scale=0.0
    )
    values = found.search_tree.summary().qvalues.mean(axis=0)
    return jnp.where(state.legal_action_mask, values, -jnp.inf).argmax()


@jax.jit
@jax.vmap
def is_won(key):
    deal_key, play_key = jax.random.split(key)
    return play_out(ENV.init(deal_key), play_key, by_search) > 0.75  # a loss pays under 0.5


def count_wins(games, seed=0):
    keys = jax.random.split(jax.random.key(seed), games)
    return sum(int(is_won(keys[first : first + BATCH]).sum()) for first in range(0, games, BATCH))


if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    wins = count_wins(games)
    low, high = stats.binomtest(wins, games).proportion_ci(method="wilson")
    print(f"The search won {wins} of {games}: {wins / games:.1%} ({low:.1%} to {high:.1%}).\n")
    print(pyragym.evaluate("golf", "tips"))
