"""What a game of several players adds to the contract of a game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.family import Family
from pyragym.envs.core.prompts import Prompts
from pyragym.envs.core.state import MOST_SEATS, OwnState, State, TableState
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.core.wording import Names
from pyragym.envs.errors import UserError, whole_number


@inline
def _last_rewards(state: TableState, seat: int) -> float:
    return float(state.rewards[seat])


@kernel
def _lose_a_point(state: TableState) -> None:
    for seat in range(state.players):
        state.rewards[seat] = -1.0 if seat == state.seat else 0.0
    state.forfeited, state.legal = True, 0


@inline
def _write_nothing(_state: State, _row: int, _counts: Array, _flags: Array) -> None:
    pass


@dataclass(frozen=True, eq=False, kw_only=True)
class TableGame(Family[OwnState]):
    """A game of several players. Its `step` sets `state.seat`, and writes `state.rewards`.

    The defaults suit a game that pays only at its end, and never less than -1.
    """

    players: int = 2  # unless an option of that name says otherwise
    prompts: Prompts[OwnState] | None = None  # for `play`, which otherwise lists the legal moves

    forfeit: Callable[[Any], None] = _lose_a_point
    payoff: Callable[[Any, int], float] = _last_rewards
    endings: Endings = Endings((), (), _write_nothing)  # noqa: RUF009

    def __post_init__(self) -> None:
        super().__post_init__()
        if not issubclass(self.state, TableState):
            raise UserError(f"the state of {self.name} must be a subclass of TableState")
        sizes = [size for each in self.options if each.name == "players" for size in each.values]
        for size in (self.players, *sizes):
            whole_number(f"the players of {self.name}", size, 2, MOST_SEATS)

    def plain_prompts(self) -> Prompts[OwnState]:
        """On their turn a person is shown their own view, and asked for a move by its name."""

        def question(view: OwnState, names: Names) -> str:
            moves = TypedMoves(self, view).names.values()
            return f"{names[view.seat]}, your move ({', '.join(moves)}):"

        def tell_probabilities(view: OwnState, _names: Names, chances: Array) -> str:
            moves = TypedMoves(self, view).names.items()
            return ", ".join(f"{name} {chances[action]:.0%}" for action, name in moves)

        return Prompts(
            question=question,
            read_answer=lambda view, _names, answer: [TypedMoves(self, view).read(answer)],
            tell_probabilities=tell_probabilities,
            news=lambda view, _names, _since: self.describe(view).splitlines(),
        )
