"""Handing each row of a run's metrics to TensorBoard, and to a callback of someone's own."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pyragym.envs.errors import UserError, import_extra

OnMetrics = Callable[[dict[str, Any]], None]


class Listeners:
    def __init__(self, on_metrics: OnMetrics | None, tensorboard: bool) -> None:
        """What is wrong with these is refused now, before there is a folder."""
        if not (on_metrics is None or callable(on_metrics)):
            raise UserError(f"on_metrics must be a function of one dict, not {on_metrics!r:.60}")
        self._on_metrics = on_metrics
        self._boards: Any = tensorboard and import_extra("torch.utils.tensorboard", "tensorboard")
        self._writer: Any = None

    def open(self, folder: Path, stack: ExitStack, first_step: int = 0) -> None:
        """TensorBoard forgets what a killed run had logged from `first_step` on."""
        if self._boards:
            writer = self._boards.SummaryWriter(str(folder / "tensorboard"), purge_step=first_step)
            self._writer = stack.enter_context(writer)

    def tell(self, row: Mapping[str, Any]) -> None:
        """Empty cells are left out, since loggers take only numbers."""
        numbers = {name: value for name, value in row.items() if value is not None}
        if self._writer:
            for name in numbers.keys() - {"steps"}:
                self._writer.add_scalar(name, numbers[name], numbers["steps"])
        if self._on_metrics:
            self._on_metrics(numbers)
