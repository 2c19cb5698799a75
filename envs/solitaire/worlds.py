"""Whole games that agree with what a player knows."""

import math

import numpy as np

from pyragym.envs.compiled.intrinsics import bit_indices
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.core.card_words import TypedCard
from pyragym.envs.core.cards import DECK_SIZE, KING, UNSEEN, rank_of
from pyragym.envs.errors import UserError
from pyragym.envs.solitaire.position import Position

_RANKS = np.arange(KING + 1)
_CHOOSE = np.array([[math.comb(cards, taken) for taken in range(5)] for cards in range(5)])


def sample_worlds(position: Position, count: int, seed: int) -> States:
    views = take_states(position.view(), np.zeros(count, np.int64))
    if not position.is_pyramid:  # cards that have gone unnamed go on counting as unseen
        return position.game.resample(views, keys_from_seed(seed, count))
    # In Pyramid they left in pairs, which says much about the rest, so each world settles them.
    rng, (ways, weights) = np.random.default_rng(seed), ways_to_have_gone(position)
    lacking, cards = views["unseen"][0, 1:].copy(), views["cards"]
    unknown = np.flatnonzero(cards[0] == UNSEEN)
    is_gone = (position.remaining >> unknown) & 1 == 0
    for row, way in enumerate(rng.choice(len(ways), count, p=weights / weights.sum())):
        gone = ways[way, 1:]
        cards[row, unknown[is_gone]] = 4 * np.repeat(_RANKS[1:], gone)
        cards[row, unknown[~is_gone]] = 4 * rng.permutation(np.repeat(_RANKS[1:], lacking - gone))
    hidden = rank_of(cards[:, views["seen"][0] :])
    views["unseen"] = (hidden[:, :, None] == _RANKS).sum(axis=1)
    return views


def ways_to_have_gone(position: Position) -> tuple[Array, Array]:
    """Pyramid: each way in which the unnamed gone cards can split by rank, and its weight."""
    present, here, named = bit_indices(position.remaining), *np.zeros((2, KING + 1), np.int64)
    for place, card in enumerate(position.cards):
        if card:
            (here if place in present else named)[card.rank] += 1
    choices = []
    for rank in (*range(1, 7), KING):
        partner = KING - rank or KING
        fewest, most = max(named[rank], named[partner]), 4 - max(here[rank], here[partner])
        if fewest > most:
            left, went = (rank, partner) if here[rank] + named[partner] > 4 else (partner, rank)
            raise UserError(
                f"{named[went]} of rank {TypedCard(went)} have gone, each with a "
                f"{TypedCard(left)}, but {here[left]} of rank {TypedCard(left)} are still in play"
            )
        choices.append(np.arange(fewest, most + 1))
    *pairs, kings = (grid.ravel() for grid in np.meshgrid(*choices))
    gone = np.stack([0 * kings, *pairs, *pairs[::-1], kings], axis=1)
    ways = gone[gone.sum(axis=1) == DECK_SIZE - len(present)] - named
    if len(ways) == 0:
        raise UserError(
            f"{DECK_SIZE - len(present)} cards have gone, which the ranks still in play do not "
            "allow as kings and pairs; check the stock's count, and list the whole waste, with ? "
            "for each card that you do not know"
        )
    return ways, _CHOOSE[4 - here - named, ways].prod(axis=1).astype(float)


def count_forgotten(position: Position) -> int:
    """The cards that a world tells its player about, though the real one cannot name them."""
    if not position.is_pyramid:
        return 0
    unknown = {place for place, card in enumerate(position.cards) if card is None}
    gone = unknown - set(bit_indices(position.remaining))
    return len(unknown & set(position.waste)) + len(gone) * (
        len(ways_to_have_gone(position)[0]) > 1
    )
