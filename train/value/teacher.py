"""The solver as a teacher: it finds the move that lost a game, if nothing was hidden by then.

A game can be lost long before it ends, and its result alone spreads the blame over many moves.
Winnable positions get no label. Told that all of them are worth 1, a network no longer prefers
those that it can win itself, and it plays worse.
"""

import functools
from collections.abc import Callable

from pyragym.agents.planning.solver import Workspace, loss_prover
from pyragym.envs.compiled.bits import count_bits
from pyragym.envs.compiled.jit import States, kernel
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.solitaire.family import Solitaire

# A kernel: (the position after each move of a game, workspace) -> the index of the first that is
# proved lost, or their number if none is.
Teacher = Callable[[States, Workspace], int]


@functools.cache
def solver_teacher(family: Solitaire) -> Teacher:
    is_proved_lost, seen_places = loss_prover(family), family.seen

    @kernel
    def first_lost(positions: States, work: Workspace) -> int:
        # Backwards, since the late positions are quick to solve, and a won game stops at once.
        for index in range(len(positions) - 1, -1, -1):
            hides_a_card = count_bits(seen_places(positions[index])) < DECK_SIZE
            if hides_a_card or not is_proved_lost(positions[index], work):
                return index + 1
        return 0

    return first_lost


@kernel
def no_teacher(positions: States, _work: Workspace) -> int:
    return len(positions)
