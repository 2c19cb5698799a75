"""Running the expectimax for many views, with a guide that is compiled or with any other.

Both functions return the value of each action in each view, from the same trees. With
`only_to_choose`, a tree stops growing as soon as one move is clearly best.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.chance import chance_in
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import Layers, MoveScorer, judge_for
from pyragym.agents.planning.expectimax import NODE, growth, read_values, tree_size
from pyragym.envs.compiled.jit import Array, States, entry, kernel, take_states
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.errors import UserError
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState

_NODES_AT_ONCE = 4_000_000  # of the trees that grow together
_BATCH = 4096  # views for the guide, unless one leaf alone leads to more


def search_compiled(guide: MoveScorer, views: States, nodes: int, only_to_choose: bool) -> Array:
    """One tree after another, with no call to Python."""
    actions = guide.game.action_count
    values, tree = np.zeros((len(views), actions)), np.empty(tree_size(nodes, actions), NODE)
    network = *guide.packed, guide.packed.new_units()
    search = compiled_search(guide.game.solitaire, guide.features)
    search(views, nodes, only_to_choose, tree, network, values)
    return values


@functools.cache
def compiled_search(family: Solitaire, features: MoveFeatures) -> Callable[..., None]:
    judge = judge_for(features)

    @kernel
    def by_network(view: SolitaireState, action: int, network: Layers, _number: int) -> float:
        return sigmoid(judge(view, action, network[0], network[1], network[2]))

    plant, _, grow, goes_on = growth(family, by_network)

    @entry
    def search(
        views: States,
        nodes: int,
        only_to_choose: bool,
        tree: Array,
        network: Layers,
        values: Array,
    ) -> None:
        for row in range(len(views)):
            judged = plant(tree, views[row], network)
            size, allowance = 1 + judged, nodes - judged
            while goes_on(tree, allowance, only_to_choose):
                size, judged = grow(tree, size, allowance, views[row], network)
                allowance -= judged
            read_values(tree, values[row])

    return search


class _Forest(NamedTuple):
    """Trees that grow together. Each array has a row for each."""

    views: States
    trees: Array
    sizes: Array
    allowances: Array  # the moves that each may still judge
    is_growing: Array
    values: Array
    only_to_choose: bool


def search_in_batches(guide: Agent, views: States, nodes: int, only_to_choose: bool) -> Array:
    """In each round many trees grow by a leaf, and the guide is asked about them all at once."""
    family, values = guide.game.solitaire, np.zeros((len(views), guide.game.action_count))
    plant_all, list_leaves, grow_all = _batch_entries(family)
    size = tree_size(nodes, family.action_count)
    together = max(_NODES_AT_ONCE // size, 1)
    trees = np.empty((min(together, len(views)), size), NODE)
    batch = np.empty(max(_BATCH, nodes), views.dtype)
    chances = np.empty(len(batch))
    for first in range(0, len(views), together):
        roots, own_values = views[first : first + together], values[first : first + together]
        sizes, allowances = np.zeros(len(roots), np.int64), np.full(len(roots), nodes)
        is_growing = np.zeros(len(roots), bool)
        forest = _Forest(roots, trees, sizes, allowances, is_growing, own_values, only_to_choose)
        plant_all(forest, _ask(guide, roots))
        while len(rows := np.flatnonzero(is_growing)):
            starts = np.zeros(len(rows) + 1, np.int64)
            served = list_leaves(forest, rows, batch, chances, starts)
            grow_all(forest, rows[:served], starts, _ask(guide, batch[: starts[served]]))
    return values


def _ask(guide: Agent, views: States) -> Array:
    """The guide may be someone's own, and compiled code checks no index."""
    values, rows = np.zeros((len(views), guide.game.action_count)), np.flatnonzero(views["legal"])
    if len(rows):
        playing = take_states(views, rows)
        answer, masks = guide.action_values(playing), guide.game.masks(playing)
        if answer.shape != masks.shape or not (abs(answer[masks] - 0.5) <= 0.5).all():
            raise UserError(
                f"to guide a search, {guide.name} must give values of the shape {masks.shape}, "
                "with a chance from 0 to 1 for each legal action"
            )
        values[rows] = answer
    return values


@kernel
def _looked_up(_view: SolitaireState, action: int, answers: Array, number: int) -> float:
    return float(answers[number, action])


@functools.cache
def _batch_entries(family: Solitaire) -> tuple[Callable[..., Any], ...]:
    plant, find_leaf, grow, goes_on = growth(family, _looked_up)
    _, _, revealed_by, count_outcomes, _, list_outcomes = chance_in(family)

    @kernel
    def note_progress(forest: _Forest, row: int, size: int, judged: int) -> None:
        tree, allowance = forest.trees[row], forest.allowances[row] - judged
        forest.sizes[row], forest.allowances[row] = size, allowance
        forest.is_growing[row] = goes_on(tree, allowance, forest.only_to_choose)
        read_values(tree, forest.values[row])

    @entry
    def plant_all(forest: _Forest, answers: Array) -> None:
        for row in range(len(forest.views)):
            judged = plant(forest.trees[row], forest.views[row], answers[row:])
            note_progress(forest, row, 1 + judged, judged)

    @entry
    def list_leaves(
        forest: _Forest, rows: Array, batch: States, chances: Array, starts: Array
    ) -> int:
        """Write the views that the next leaf of each tree leads to. Returns how many trees fit."""
        for index, row in enumerate(rows):
            state, start = copy_of(forest.views[row]), starts[index]
            action = forest.trees[row, find_leaf(forest.trees[row], state)].label
            ways = count_outcomes(revealed_by(state, action))
            if ways <= forest.allowances[row]:
                if start + ways > len(batch):
                    return index
                start += list_outcomes(state, action, batch[start:], chances)
            starts[index + 1] = start
        return len(rows)

    @entry
    def grow_all(forest: _Forest, rows: Array, starts: Array, answers: Array) -> None:
        for index, row in enumerate(rows):
            tree, view, own = forest.trees[row], forest.views[row], answers[starts[index] :]
            size, judged = grow(tree, forest.sizes[row], forest.allowances[row], view, own)
            note_progress(forest, row, size, judged)

    return plant_all, list_leaves, grow_all
