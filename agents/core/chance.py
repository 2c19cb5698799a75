"""The cards that a solitaire move can bring into sight, and their chances.

Cards that play alike are of one *kind*: a rank, or where suits matter a single card. An *outcome*
of a move is a number, with a digit for the kind of each card that the move shows.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.bits import count_bits, lowest_bit, nth_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, inline, kernel, take_states
from pyragym.envs.compiled.stack import copy_of, overwrite
from pyragym.envs.compiled.streams import below, random_bits
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, RANKS
from pyragym.envs.core.state import State
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire

_EVERY_CARD = ((1 << DECK_SIZE) - 1) << FIRST_CARD
_MOST_COUNTED = 6  # cards that one move shows; so many already have millions of outcomes


@inline
def standard_deviation(chance: float) -> float:
    """The standard deviation of a game with this chance of being won."""
    return float(np.sqrt(max(chance * (1 - chance), 0.0)))


@inline
def unseen_cards(view: State) -> int:
    """With a bit for each card's code."""
    seen = 0
    for place in range(DECK_SIZE):
        seen |= 1 << view.cards[place]
    return _EVERY_CARD & ~seen


@kernel
def deal_from_first(view: State, places: int, card: int, unseen: int, key: Key) -> None:
    """Put this card in the first of the places, and cards drawn from the unseen in the others."""
    for index in range(count_bits(places)):
        view.cards[nth_bit(places, index)] = card
        unseen ^= 1 << card
        card = nth_bit(unseen, below(random_bits(key, index), count_bits(unseen)))


class Chance(NamedTuple):
    """One game's kernels. `unseen` is always from `unseen_cards`, before any card was dealt."""

    kinds: int
    of_kind: Callable[[int], int]  # (kind): its cards
    revealed_by: Callable[[State, int], int]  # (view, action): the places that come into sight
    count_outcomes: Callable[[int], int]  # (places), possible or not
    deal: Callable[[State, int, int, int], float]  # (view, unseen, places, outcome): its chance
    # (view, action, views, chances): write each view that can follow. Returns how many.
    list_outcomes: Callable[[State, int, States, Array], int]


@functools.cache
def chance_in(family: Solitaire) -> Chance:
    step, seen_places = family.play, family.seen
    kinds = DECK_SIZE if family.suits_matter else RANKS
    alike = DECK_SIZE // kinds

    @inline
    def of_kind(kind: int) -> int:
        return ((1 << alike) - 1) << (FIRST_CARD + alike * kind)

    @kernel
    def revealed_by(view: State, action: int) -> int:
        after = copy_of(view)
        step(after, action)
        return int(seen_places(after) & ~seen_places(view))

    @inline
    def count_outcomes(places: int) -> int:
        return int(kinds ** min(count_bits(places), _MOST_COUNTED))

    @kernel
    def deal(view: State, unseen: int, places: int, outcome: int) -> float:
        chance = 1.0
        while places:
            cards = unseen & of_kind(outcome % kinds)
            if cards == 0:
                return 0.0
            chance *= count_bits(cards) / count_bits(unseen)
            view.cards[lowest_bit(places)] = lowest_bit(cards)
            unseen ^= 1 << lowest_bit(cards)
            places, outcome = without_lowest(places), outcome // kinds
        return chance

    @kernel
    def list_outcomes(view: State, action: int, views: States, chances: Array) -> int:
        places, unseen, count = revealed_by(view, action), unseen_cards(view), 0
        for outcome in range(count_outcomes(places)):
            overwrite(views[count], view)
            chances[count] = deal(views[count], unseen, places, outcome)
            if chances[count]:
                step(views[count], action)
                count += 1
        return count

    return Chance(kinds, of_kind, revealed_by, count_outcomes, deal, list_outcomes)


_BATCH = 4096  # positions for the critic, unless one move alone leads to more
_MOST_OUTCOMES = 200_000  # three cards with their suits, or four ranks


def one_move_ahead(game: Game, views: States, critic: Callable[[States], Array]) -> Array:
    """[view, action]: the mean chance of winning over all that a move can bring into sight."""
    count_all, list_all = _entries(
        game.require_solitaire("values are chances of winning a solitaire")
    )
    rows, actions = np.nonzero(game.masks(views))
    ways, values = np.empty(len(rows), np.int64), np.zeros((len(views), game.action_count))
    count_all(views, rows, actions, ways)
    if ways.max(initial=0) > _MOST_OUTCOMES:
        raise UserError(
            f"a move of {game} has over {_MOST_OUTCOMES:,} outcomes, which are too many for a "
            "critic to value; take an agent that gives the values of moves itself"
        )
    parts = np.flatnonzero(np.diff(ways.cumsum() // _BATCH)) + 1
    for moves in np.split(np.arange(len(rows)), parts):
        room = ways[moves].sum()
        after, chances, origins = np.empty(room, views.dtype), np.empty(room), np.empty(room, int)
        count = list_all(views, rows, actions, moves, after, chances, origins)
        after, chances, origins = after[:count], chances[:count], origins[:count]
        wins, playing = (after["cards_left"] == 0).astype(float), np.flatnonzero(after["legal"])
        if len(playing):
            wins[playing] = critic(take_states(after, playing))
        np.add.at(values, (rows[origins], actions[origins]), chances * wins)
    return np.minimum(values, 1)


@functools.cache
def _entries(family: Solitaire) -> tuple[Callable[..., None], Callable[..., int]]:
    _, _, revealed_by, count_outcomes, _, list_outcomes = chance_in(family)

    @entry
    def count_all(views: States, rows: Array, actions: Array, ways: Array) -> None:
        for move in range(len(rows)):
            ways[move] = count_outcomes(revealed_by(views[rows[move]], actions[move]))

    @entry
    def list_all(
        views: States,
        rows: Array,
        actions: Array,
        moves: Array,
        after: States,
        chances: Array,
        origins: Array,
    ) -> int:
        """Write the outcomes of some moves, each with its chance and its move. Returns how many."""
        count = 0
        for move in moves:
            view, first = views[rows[move]], count
            count += list_outcomes(view, actions[move], after[first:], chances[first:])
            for outcome in range(first, count):
                origins[outcome] = move
        return count

    return count_all, list_all
