"""The exact chance of winning under the best fair play, where few cards are unknown.

It is a depth-first expectimax to the end of the game, with a table of the positions already valued.
An unknown card is dealt only as a move shows it, so no choice rests on one.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.core.limits import Limits
from pyragym.agents.core.planning import Optimum
from pyragym.agents.families import planning_for
from pyragym.agents.planning.beliefs import blank_among, next_rank_chances, sight_of
from pyragym.agents.planning.solver import DEEPEST, find_entry, is_full
from pyragym.envs.compiled.bits import has_bit, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, States, entry, kernel
from pyragym.envs.compiled.stack import copy_of, overwrite
from pyragym.envs.compiled.streams import mix
from pyragym.envs.core.cards import KING
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.position import Pools, Position
from pyragym.envs.solitaire.state import LayoutState

MOST_UNKNOWN = 10  # cards in play; with more, the table nearly always fills
_MOST_ENTRIES, _ENTRY_BYTES = 1 << 23, 16  # of the table, which takes a second or two to fill
_CERTAIN = 1 - 1e-12
_CHOICE = -1  # in place of an action

# A node of the line being searched: either a choice of moves, or one card that a move shows.
_NODE = np.dtype(
    [
        ("action", np.int64),  # the move that shows the card, or _CHOICE
        ("place", np.int64),  # of that card
        ("untried", np.int64),  # a bit for each action, or for each rank
        ("shown", np.int64),  # the tally of the unknown cards that this line has dealt
        ("key", np.int64),  # under which a choice is stored; 0 if it needs no entry
        ("value", np.float64),  # from the children so far
        ("chances", np.float64, (KING + 1,)),  # of each rank
        ("chance", np.float64),  # of the rank being tried
    ]
)
Node = Any  # one item of that dtype


class _Work(NamedTuple):
    states: States  # one for each node, before its action
    nodes: Array
    keys: Array  # the table, as `find_entry` takes it
    values: Array


def late_optimum(game: Game, position: Position, limits: Limits) -> Optimum:
    """A node is a position that is stored in the table."""
    room = min(_MOST_ENTRIES, limits.memory // _ENTRY_BYTES, 2 * limits.nodes + 2)
    if len(position.unknown) > MOST_UNKNOWN:
        return Optimum(None, 0)
    entries = 1 << highest_bit(room)
    root, pools = position.view(), position.pools()
    # For counting, the unknown cards count as unseen, and any that have gone do not.
    root["unseen"] -= position.count_unnamed() - pools.counts[0]
    unknown = sum(1 << place for place in position.unknown)
    chances = np.zeros(game.solitaire.action_count)
    with limits.claim(entries * _ENTRY_BYTES):
        line = np.empty(DEEPEST, root.dtype), np.empty(DEEPEST, _NODE)
        work = _Work(*line, keys=np.zeros((entries, 1), np.int64), values=np.empty(entries))
        stored = _solver(game.solitaire)(root[0], unknown, pools, work, chances)
    return Optimum(None if is_full(work.keys, stored) else np.minimum(chances, 1)[None], stored)


@functools.cache
def _solver(family: Solitaire) -> Callable[[LayoutState, int, Pools, _Work, Array], int]:
    step, seen_places, planning = family.play, family.seen, planning_for(family)
    is_hopeless, first_of = planning.is_hopeless, planning.pruning.first_of
    shown_by, position_key = sight_of(family)

    @kernel
    def key_of(state: LayoutState, unknown: int, shown: int) -> int:
        """Of the cards that were dealt and have gone, only the tally matters."""
        key, places = mix(mix(np.uint64(position_key(state))) ^ np.uint64(shown)), unknown
        places &= state.remaining
        while places:
            key = mix(key + np.uint64(state.cards[lowest_bit(places)]))
            places = without_lowest(places)
        return int(np.int64(key)) | 1

    @kernel
    def enter(
        state: LayoutState, node: Node, action: int, unknown: int, pools: Pools, work: _Work
    ) -> None:
        """Make the node that follows an action: its next unknown card, or else the next choice."""
        after = copy_of(state)
        step(after, action)
        node.value = node.untried = node.key = 0
        places = blank_among(state, shown_by(state, after))
        if places:
            node.action, node.place = action, lowest_bit(places)
            next_rank_chances(pools, node.shown, node.chances)
            for rank in range(1, KING + 1):
                node.untried |= int(node.chances[rank] > 0) << rank
            return
        overwrite(state, after)
        node.action, node.value = _CHOICE, state.cards_left == 0
        if state.legal:
            key = key_of(state, unknown, node.shown)
            index = find_entry(work.keys, key)
            if work.keys[index, 0] == key:
                node.value = work.values[index]
            elif not (len(pools.weights) == 1 and is_hopeless(state)):  # counting needs one pool
                node.key, node.untried = key, state.legal

    @kernel
    def descend(depth: int, unknown: int, pools: Pools, work: _Work) -> None:
        """To the next child of the node at this depth."""
        node, child, state = work.nodes[depth], work.nodes[depth + 1], work.states[depth + 1]
        overwrite(state, work.states[depth])
        child.shown, action = node.shown, node.action
        if action == _CHOICE:
            action = first_of(state, node.untried)
            node.untried ^= 1 << action
        else:
            rank, node.untried = lowest_bit(node.untried), without_lowest(node.untried)
            state.cards[node.place], node.chance = 4 * rank, node.chances[rank]
            state.unseen[rank] -= has_bit(seen_places(state), node.place)  # or the step does it
            child.shown += 1 << 4 * rank
        enter(state, child, action, unknown, pools, work)

    @entry
    def solve(root: LayoutState, unknown: int, pools: Pools, work: _Work, chances: Array) -> int:
        """Write each legal action's chance, unless the table fills. Returns how many it stored."""
        stored, actions = 0, root.legal
        while actions:
            action, actions = lowest_bit(actions), without_lowest(actions)
            overwrite(work.states[0], root)
            work.nodes[0].shown = depth = 0
            enter(work.states[0], work.nodes[0], action, unknown, pools, work)
            while depth >= 0:
                node = work.nodes[depth]
                if node.untried and node.value < _CERTAIN:
                    descend(depth, unknown, pools, work)
                    depth += 1
                    continue
                if node.key:
                    index = find_entry(work.keys, node.key)
                    work.keys[index, 0], work.values[index] = node.key, node.value
                    stored += 1
                    if is_full(work.keys, stored):
                        return stored
                depth -= 1
                if depth >= 0:
                    _back_up(work.nodes[depth], node.value)
            chances[action] = work.nodes[0].value
        return stored

    return solve


@kernel
def _back_up(parent: Node, value: float) -> None:
    if parent.action == _CHOICE:
        parent.value = max(parent.value, value)
    else:
        parent.value += parent.chance * value
