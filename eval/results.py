"""What long work gives its caller: how far it has come, and a result that is also JSON."""

from collections.abc import Callable, Sequence
from typing import Any

from pyragym.eval.blocks import Block, as_html, as_text

Progress = Callable[[float, str], None]  # (the share done, a line of status)
CountDone = Callable[[int, int], None]  # (how many deals or trials are done, and how many in all)


def no_progress(_done: float, _detail: object) -> None:
    pass


Json = dict[str, Any]  # a result, or a row of one


class Result(dict[str, Any]):
    """A plain dict to its user. It prints as the command's text, and as tables in a notebook."""

    def blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return as_html(self.blocks())
