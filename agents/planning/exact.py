"""The exact chance of each move under the best fair play, by whichever solver can reach it."""

import functools

import numpy as np

from pyragym.agents.core.chance import chance_in
from pyragym.agents.core.limits import BRIEF_LIMITS, FAIR_LIMITS, Limits
from pyragym.agents.core.planning import Optimum
from pyragym.agents.families import planning_for
from pyragym.agents.planning.fair_solver import MOST_UNKNOWN, late_optimum
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States, copy_states
from pyragym.envs.core import loops
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, UNSEEN
from pyragym.envs.games import Game
from pyragym.envs.solitaire.position import Position

# Two chances that differ by a smaller share are equal but for rounding.
_TIE = 1e-5

# With more cards unseen than in Golf, one game could take minutes to judge, so solves are brief.
_MOST_UNSEEN = 16


def is_known(game: Game, views: States) -> Array:
    """For each view, whether it leaves no doubt about any card in play."""
    is_unseen = np.ones((len(views), FIRST_CARD + DECK_SIZE), bool)
    np.put_along_axis(is_unseen, views["cards"], False, axis=1)
    kinds = chance_in(game.solitaire).kinds
    by_kind = is_unseen[:, FIRST_CARD:].reshape(len(views), kinds, DECK_SIZE // kinds).any(axis=2)
    has_one_kind_unseen: Array = by_kind.sum(axis=1) <= 1
    return has_one_kind_unseen | planning_for(game.family).hides_nothing(views)


def optimum(game: Game, position: Position, limits: Limits) -> Optimum:
    """For a player who knows the cards that the position names. It has one row."""
    views = position.view()
    if position.is_certain or not views[0].legal:
        return known_optimum(game, position.sample_worlds(1, 0), limits)
    return _first_found(game, position, views, limits, limits)


def _first_found(
    game: Game, position: Position, views: States, limits: Limits, late_limits: Limits
) -> Optimum:
    """The first of `views` is the position's own. Only the open solver values the later ones too.

    That solver is the faster, unless cards have gone unnamed or were never dealt. Each of those
    multiplies the stocks that it must number, though few of them can come up.
    """
    attempts = [functools.partial(late_optimum, game, position, late_limits)]
    solver = planning_for(game.family).open_solver
    if solver and solver.is_open(views)[0] and not position.foreseen:
        has_spare_cards = position.count_unnamed().sum() > len(position.unknown)
        attempts.insert(int(has_spare_cards), functools.partial(solver.solve, game, views, limits))
    for attempt in attempts:
        found = attempt()
        if found.chances is not None:
            break
    return found


def known_optimum(game: Game, world: States, limits: Limits) -> Optimum:
    """With every card known, each chance is 1 or 0."""
    chances, nodes = np.zeros((1, game.action_count)), 0
    for action in bit_indices(world[0].legal):
        after = copy_states(world)
        loops.single_stepper(game.family).call(after, action, True)
        verdict = solve_state(game, after, limits=limits._replace(nodes=limits.nodes - nodes))
        nodes += verdict.nodes
        if verdict.solvable is None:
            return Optimum(None, nodes)
        chances[0, action] = verdict.solvable
    return Optimum(chances, nodes)


def chances_along(level: Game, views: States, late_limits: Limits) -> Array:
    """[turn, action], for the views of one game in order. A row is NaN if it was not solved.

    Turns that leave no choice or hide nothing are not worth a solve of their own.
    """
    chances = np.full((len(views), level.action_count), np.nan)
    unseen = (views["cards"] == UNSEEN).sum(axis=1)
    is_near = unseen <= MOST_UNKNOWN
    if solver := planning_for(level.family).open_solver:
        is_near |= solver.is_open(views)
    is_choice = (np.bitwise_count(views["legal"]) > 1) & ~is_known(level, views)
    for turn in np.flatnonzero(is_near & is_choice & level.has_notation):
        if np.isnan(chances[turn, 0]):
            position = level.notation.position.of_view(level, views[turn])
            limits = FAIR_LIMITS if unseen[turn] <= _MOST_UNSEEN else BRIEF_LIMITS
            found = _first_found(level, position, views[turn:], limits, late_limits).chances
            if found is not None:
                chances[turn : turn + len(found)] = found
    return chances


def best_actions(chances: Array, preferred: Array) -> Array:
    """For each row, the preferred action, unless another has a better chance."""
    is_as_good = chances[np.arange(len(chances)), preferred] >= (1 - _TIE) * chances.max(axis=1)
    return np.where(is_as_good, preferred, chances.argmax(axis=1))
