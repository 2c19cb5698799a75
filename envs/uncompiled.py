"""A game's rules in plain Python, where a debugger can follow them."""

from typing import Any

import numpy as np

from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.deals import check_deal, shuffle
from pyragym.envs.errors import UserError
from pyragym.envs.games import GameLike, make_game


class Uncompiled:
    """One deal, played by the game's own functions with nothing compiled.

    Breakpoints and `print` work in those functions, and an index out of range raises an error.

    Args:
        game: A preset's name, or a game from `make_game`.
        deal: The deal's number.
        rules: Options to change.

    Example:
        game = pyragym.kit.Uncompiled("tripeaks", deal=1)
        game.step(game.legal_actions[0])
        print(game.state.cards_left, game.view().cards, game.observe())
    """

    def __init__(self, game: GameLike, deal: int = 0, **rules: Any) -> None:
        self.game = make_game(game, **rules).of_deal(check_deal(deal))
        blank = self.game.blank_states(1)
        self.state = blank.astype(_widened(blank.dtype))[0]
        with np.errstate(over="ignore"):  # random keys are meant to wrap round
            self.game.family.begin(self.state, shuffle(self.state.cards, deal))

    @property
    def legal_actions(self) -> list[int]:
        return bit_indices(self.state.legal)

    @np.errstate(over="ignore")
    def step(self, action: int) -> None:
        if action not in self.legal_actions:
            raise UserError(f"action {action} is not among the legal ones, {self.legal_actions}")
        self.game.family.play(self.state, int(action))

    def view(self, seat: int | None = None) -> Any:
        """What a seat knows; by default the seat to act."""
        view = copy_of(self.state)
        self.game.family.hide(view, self.state.seat if seat is None else seat)
        return view

    def observe(self, observation: str = "float") -> Array:
        """What the seat to act observes."""
        encoding = self.game.encoding(observation)
        out = np.zeros(encoding.size, encoding.dtype)
        encoding.write(self.state, self.state.seat, out)
        return out


def _widened(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Compiled code works out a small integer's sums in 64 bits, and NumPy would not."""
    if dtype.names:
        return np.dtype((np.record, [(name, _widened(dtype[name])) for name in dtype.names]))
    is_small = dtype.base.kind in "iu" and dtype.base.itemsize < 8
    return np.dtype((np.int64, dtype.shape)) if is_small else dtype
