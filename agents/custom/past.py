"""The memory of a heuristic that is a class: an object of it, and the turns that it was shown.

Such an object changes as it plays, and may hold things that cannot be copied. So a snapshot does
not copy it. If play goes back to an earlier turn, a new object is shown the same turns again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyragym.agents.core.worlds import View, Worlds
from pyragym.agents.custom.move_rng import MoveRng


@dataclass
class Past:
    turns: tuple[tuple[bytes, int], ...] = ()  # each view, with the random bits of its move
    player: Callable[..., Any] | None = None  # None once it has gone on to a later turn

    def take_turn(
        self, make_player: Callable[[], Any], worlds: Worlds, view: View, bits: int, rng: MoveRng
    ) -> tuple[Any, "Past"]:
        """The player's answer, and the past that then follows this one."""
        player, self.player = self.player, None
        if player is None:
            player = make_player()
            for earlier, earlier_bits in self.turns:
                rng.next_bits = earlier_bits
                player(worlds.read(np.frombuffer(bytearray(earlier), worlds.state_dtype))[0], rng)
        rng.next_bits = bits
        return player(view, rng), Past((*self.turns, (view.repeated(1).tobytes(), bits)), player)
