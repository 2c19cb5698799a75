"""What a typed position needs to know about its game."""

from typing import TYPE_CHECKING, Protocol

from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.options import Options

if TYPE_CHECKING:
    from pyragym.envs.solitaire.family import Notation, Solitaire


class SolitaireGame(Protocol):
    """The part of `Game` that this layer, which lies beneath it, may use."""

    @property
    def options(self) -> Options: ...

    @property
    def solitaire(self) -> "Solitaire": ...

    @property
    def notation(self) -> "Notation": ...

    def blank_states(self, count: int) -> States: ...

    def resample(self, views: States, keys: Array) -> States: ...
