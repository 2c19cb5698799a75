"""The exact chance of each move under the best fair play, by whichever solver can reach it."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.core.chance import chance_in
from pyragym.agents.core.limits import BRIEF_LIMITS, FAIR_LIMITS, Limits
from pyragym.agents.core.planning import Optimum
from pyragym.agents.core.valuer import Appraisal, Valuer
from pyragym.agents.families import planning_for
from pyragym.agents.planning.fair_solver import MOST_UNKNOWN, late_optimum
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States, entry
from pyragym.envs.core.cards import DECK_SIZE, FIRST_CARD, UNSEEN
from pyragym.envs.core.family import Family
from pyragym.envs.games import Game
from pyragym.envs.solitaire.position import Position

# With more cards unseen than in Golf, one game could take minutes to judge, so solves are brief.
_MOST_UNSEEN = 16


class Exact(Valuer):
    """The chances under the best fair play. It is `optimal`, in a game where it reaches every view.

    With a `position`, it knows what that names, and is asked only about that position's view.
    """

    pace = Pace.SOLVER

    def __init__(self, player: Agent, limits: Limits, position: Position | None = None) -> None:
        super().__init__(player, "optimal")
        self._limits, self._position, self.solver_memory = limits, position, limits.memory

    def appraise(self, views: States, keys: Array, wanted: Array) -> Sequence[Appraisal | None]:
        found = (self.solve(views[row : row + 1]).chances for row in range(len(views)))
        return [None if each is None else Appraisal(each, "the solver", True) for each in found]

    def solve(self, views: States) -> Optimum:
        """For an array of one view."""
        game = self.game
        if game.has_notation:
            position = self._position or game.notation.position.of_view(game, views[0])
            return optimum(game, position, self._limits)
        if not is_known(game, views)[0]:
            return Optimum(None, 0)
        return known_optimum(game, game.resample(views, np.zeros(1, np.uint64)), self._limits)


def starts_open(game: Game) -> bool:
    """Whether this is one level, in which only the order of the stock is ever unknown."""
    has_solver = planning_for(game.family).open_solver is not None
    return has_solver and len(game.variants) == 1 and not game.notation.layout.face_down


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
        after = game.after(world, action)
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


def are_hopeless(game: Game, views: States) -> Array:
    """For each view, whether counting shows that it is lost."""
    verdicts = np.empty(len(views), bool)
    _counter(game.family)(views, verdicts)
    return verdicts


@functools.cache
def _counter(family: Family) -> Callable[[States, Array], None]:
    is_hopeless = planning_for(family).is_hopeless

    @entry
    def count_cards(views: States, verdicts: Array) -> None:
        for row in range(len(views)):
            verdicts[row] = is_hopeless(views[row])

    return count_cards
