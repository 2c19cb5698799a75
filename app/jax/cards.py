"""Drawing ranks. A card is picked by its place among the unseen ones, in order of rank."""

import itertools

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pyragym.envs.core.cards import DECK_SIZE, RANKS

GONE = 0  # in place of a rank, as FACE_DOWN is
ALL_RANKS = np.arange(1, RANKS + 1, dtype=np.int8)


def once(small: Array) -> Array:
    """The same numbers. XLA works an array out again for each use, but never past a division."""
    return (small.astype(np.uint8) * 3 // 3).astype(np.int8)


def deal(key: Array, most: int, count: Array | int, ace_first: Array | bool) -> tuple[Array, Array]:
    """At least `most` ranks, the first `count` from a shuffled deck, and the unseen counts."""
    order = np.arange(most + -most % 16, dtype=np.int8)  # whole vectors of bytes are far faster
    choices = jnp.where((order == 0) & ace_first, 1, (DECK_SIZE - order).clip(1)).astype(np.uint32)
    # A word is a fraction of 1. Times the choices, it gives a pick, and a fraction for the next.
    words = jnp.repeat(jax.random.bits(key, (len(order) // 2,), np.uint32), 2)
    fractions = jnp.where(order % 2, words * jnp.roll(choices, 1), words)
    places = picks = once((fractions >> 6) * choices >> 26)
    # Each pick is among the cards left. Putting the earlier ones back gives its place in the deck.
    for earlier in reversed(range(most - 1)):
        places += (order > earlier) & (places >= picks[earlier])
    ranks = once(jnp.where(order < count, (places >> 2) + 1, GONE))
    return ranks, jnp.full(1 + RANKS, 4, np.int8).at[ranks[:most]].add(-1)[1:]


def draw(key: Array, unseen: Array, wanted: Array) -> tuple[list[Array], Array]:
    """A rank for each flag, two from a word, and the unseen counts without the wanted ones."""
    words, ranks = list(jax.random.bits(key, ((len(wanted) + 1) // 2,), np.uint32)), []
    ends = list(itertools.accumulate(unseen))  # the place after the last card of each rank
    for index, is_wanted in enumerate(wanted):
        words[index // 2], place = divmod(words[index // 2], ends[-1].astype(np.uint32))
        is_passed = [end <= place.astype(np.int8) for end in ends]
        ranks.append(once(sum(is_passed, start=jnp.int8(1))))
        ends = [end - (is_wanted & ~passed) for end, passed in zip(ends, is_passed, strict=True)]
        unseen -= is_wanted & (ranks[-1] == ALL_RANKS)
    return ranks, unseen
