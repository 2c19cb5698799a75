"""An exact solver for the solitaires, with every card known.

It is a depth-first search over the product's own rules. A table holds the positions already
tried. A game's `Pruning` says which moves can be skipped, when a position is lost,
and when one position is at least as good as another.
"""

import contextlib
import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.limits import DEFAULT_LIMITS, Limits
from pyragym.agents.families import planning_for
from pyragym.envs.compiled.jit import Array, States, entry, inline, kernel
from pyragym.envs.compiled.stack import overwrite, scratch
from pyragym.envs.compiled.streams import mix
from pyragym.envs.core.cards import DECK_SIZE, rank_of
from pyragym.envs.core.family import MOST_MOVES
from pyragym.envs.core.state import State
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire

DEEPEST = MOST_MOVES + 48  # the fair solver also has a node for each card that it deals
_STRETCH, _MOST_NODES = 5_000_000, DEFAULT_LIMITS.nodes
_FIRST_TABLE = 1 << 12  # most deals are easy, and a small table stays in cache
_NO_SOLUTION = DEEPEST
_DEPTH, _NODES, _STORED, _LENGTH = range(4)  # of a search's progress
_UNTRIED, _ANCHOR, _ACTION = range(3)  # of a frame; its anchor is given by its depth


class Verdict(NamedTuple):
    solvable: bool | None  # None: a limit was reached first
    actions: list[int]
    nodes: int  # moves tried
    is_shortest: bool = False  # proved so


class Workspace(NamedTuple):
    """The memory of one search."""

    stack: States  # the positions of the line being tried, the first one given
    frames: Array
    table: Array
    progress: Array
    solution: Array


def new_workspace(game: Game) -> Workspace:
    return Workspace(
        stack=np.empty(DEEPEST, game.family.state_dtype),
        frames=np.empty((DEEPEST, 3), np.int64),
        table=np.zeros((_FIRST_TABLE, 2), np.int64),
        progress=np.array([0, 0, 0, _NO_SOLUTION]),
        solution=np.empty(DEEPEST, np.int64),
    )


def solve_state(
    game: Game, state: States, shortest: bool = False, limits: Limits = DEFAULT_LIMITS
) -> Verdict:
    """Solve the one state of an array."""
    shorthand = planning_for(game.family).shorthand
    if shorthand and shortest:
        raise UserError(f"the solver cannot find the shortest wins of {game}; ask for any win")
    verdict = _search(game, state, shortest, limits)
    if shorthand and verdict.solvable:
        actions, end = shorthand.spell_out(state, verdict.actions)
        is_won = end[0].cards_left == 0  # the moves that an aim stands for can overrun a limit
        return Verdict(True, actions, verdict.nodes) if is_won else Verdict(None, [], verdict.nodes)
    return verdict


def _search(game: Game, state: States, shortest: bool, limits: Limits) -> Verdict:
    work = new_workspace(game)
    work.stack[:1].view(np.uint8)[:] = state.view(np.uint8)
    search = _entry_for(game.solitaire)
    with contextlib.ExitStack() as claimed:
        while True:
            # Short stretches, so that Ctrl-C gets through.
            pause_at = min(work.progress.item(_NODES) + _STRETCH, limits.nodes)
            is_finished = search(work, shortest, pause_at)
            _, nodes, stored, length = work.progress.tolist()
            if is_finished or nodes >= limits.nodes:
                break
            if is_full(work.table, stored):
                room = limits.memory // work.table.nbytes - 1  # both exist for a moment
                if room < 2:
                    break
                growth = 4 if room >= 4 else 2
                claimed.close()  # or two solves could each wait for the other's
                claimed.enter_context(limits.claim((growth + 1) * work.table.nbytes))
                larger = np.zeros((growth * len(work.table), 2), np.int64)
                _move_entries(work.table, larger)
                work = work._replace(table=larger)
    if length != _NO_SOLUTION:
        return Verdict(True, work.solution[:length].tolist(), nodes, shortest and is_finished)
    return Verdict(False if is_finished else None, [], nodes)


@inline
def is_full(table: Array, stored: int) -> bool:
    return stored >= len(table) * 2 // 3


@entry
def _move_entries(table: Array, larger: Array) -> None:
    for index in range(len(table)):
        if table[index, 0]:
            place = find_entry(larger, table[index, 0])
            larger[place, 0], larger[place, 1] = table[index, 0], table[index, 1]


@inline
def find_entry(table: Array, key: int) -> int:
    """The entry for a key, or the empty one where it belongs. No position has the key 0."""
    last = len(table) - 1
    index = int(np.int64(mix(np.uint64(key)))) & last
    while table[index, 0] != key and table[index, 0] != 0:
        index = (index + 1) & last
    return index


@functools.cache
def _entry_for(family: Solitaire) -> Callable[[Workspace, bool, int], bool]:
    search = _searcher(family)

    @entry
    def search_on(work: Workspace, shortest: bool, pause_at: int) -> bool:
        return search(work, shortest, pause_at)

    return search_on


@functools.cache
def loss_prover(family: Solitaire) -> Callable[[State, Workspace], bool]:
    """For compiled code. The table does not grow, so a hard position is left unproved."""
    search = _searcher(family)

    @kernel
    def is_proved_lost(state: State, work: Workspace) -> bool:
        overwrite(work.stack[0], state)
        for index in range(len(work.table)):
            work.table[index, 0] = 0
        progress = work.progress
        progress[_DEPTH] = progress[_NODES] = progress[_STORED] = 0
        progress[_LENGTH] = _NO_SOLUTION
        return bool(search(work, False, _MOST_NODES) and progress[_LENGTH] == _NO_SOLUTION)

    return is_proved_lost


def _whole_state(family: Solitaire) -> Callable[[State, State, Array, bool], tuple[int, int]]:
    dtype, size = family.state_dtype, family.state_dtype.itemsize // 8

    @kernel
    def hash_of_state(state: State, _anchor: State, _ranks: Array, _short: bool) -> tuple[int, int]:
        words, key = scratch(size, np.uint64), np.uint64(0)
        overwrite(words.view(dtype)[0], state)
        for word in words:
            key = mix(key + word)
        return int(np.int64(key)) | 1, 0

    return hash_of_state


@functools.cache
def _searcher(family: Solitaire) -> Callable[[Workspace, bool, int], bool]:
    shorthand, pruning = planning_for(family).shorthand, planning_for(family).pruning
    step = (shorthand.family if shorthand else family).play
    begin, is_lost, signature = (
        pruning.begin,
        pruning.is_lost,
        pruning.signature or _whole_state(family),
    )
    worth_trying, first_of = pruning.worth_trying, pruning.first_of
    moves_needed, is_anchor = pruning.moves_needed, pruning.is_anchor

    @kernel
    def search(work: Workspace, shortest: bool, pause_at: int) -> bool:
        """Go on from `progress` until the search is finished, or must pause. Returns which."""
        stack, frames, table, progress, solution = work
        depth, nodes = progress[_DEPTH], progress[_NODES]
        stored, length = progress[_STORED], progress[_LENGTH]
        root, rank_places = stack[0], scratch(16, np.int64)
        for place in range(DECK_SIZE):
            rank_places[rank_of(root.cards[place])] |= 1 << place
        if nodes == 0:
            is_over = begin(root, rank_places)
            frames[0, _UNTRIED] = 0 if is_over else worth_trying(root, root, shortest)
            frames[0, _ANCHOR] = 0
            length = length if root.cards_left else 0
        while depth >= 0:
            if frames[depth, _UNTRIED] == 0:
                depth -= 1
                continue
            if nodes >= pause_at or is_full(table, stored):
                break
            nodes += 1
            state, child, anchor = stack[depth], stack[depth + 1], frames[depth, _ANCHOR]
            action = frames[depth, _ACTION] = first_of(state, frames[depth, _UNTRIED])
            frames[depth, _UNTRIED] ^= 1 << action
            overwrite(child, state)
            step(child, action)
            if shortest and depth + 1 + moves_needed(child, rank_places) >= length:
                continue
            if child.cards_left == 0:
                length = depth + 1
                for move in range(length):
                    solution[move] = frames[move, _ACTION]
                depth = depth if shortest else -1
                continue
            if child.legal == 0 or is_lost(state, child, rank_places):
                continue
            key, cost = signature(child, stack[anchor], rank_places, shortest)
            if key:
                index = find_entry(table, key)
                if table[index, 0] == key and table[index, 1] <= cost:
                    continue
                stored += table[index, 0] == 0
                table[index, 0], table[index, 1] = key, cost
            depth += 1
            anchor = frames[depth, _ANCHOR] = depth if is_anchor(state, action) else anchor
            frames[depth, _UNTRIED] = worth_trying(child, stack[anchor], shortest)
        progress[_DEPTH], progress[_NODES] = depth, nodes
        progress[_STORED], progress[_LENGTH] = stored, length
        return bool(depth < 0)

    return search
