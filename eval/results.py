"""What the commands print as JSON. docs/cli.md lists the keys of each result."""

from collections.abc import Sequence
from typing import Any

from pyragym.eval.blocks import Block, as_html, as_text

Json = dict[str, Any]  # a result, or a row of one


class Result(dict[str, Any]):
    """A plain dict to its user. It prints as the command's text, and as tables in a notebook."""

    def blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return as_html(self.blocks())
