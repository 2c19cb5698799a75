"""How long a run lasts: a number of minutes, or of steps."""

import math
import numbers

from pyragym.envs.compiled.jit import working_clock
from pyragym.envs.errors import UserError, whole_number


class Budget:
    def __init__(self, minutes: float | None, steps: int | None, default_minutes: float) -> None:
        if minutes is not None and steps is not None:
            raise UserError("give either minutes or steps, not both")
        if minutes is not None and not (
            isinstance(minutes, numbers.Real) and 0 < minutes < math.inf
        ):
            raise UserError(f"minutes must be a number above 0, not {minutes!r}")
        self.steps = None if steps is None else whole_number("steps", steps, 1)
        self.minutes = None if self.steps else float(minutes or default_minutes)
        self.start_clock()

    def start_clock(self, seconds_gone: float = 0.0) -> None:
        self._began = working_clock() - seconds_gone

    @property
    def seconds(self) -> float:
        return working_clock() - self._began

    def used(self, steps: int, seconds: float) -> float:
        """The share that has gone, from 0 to 1."""
        if self.minutes:
            return min(seconds / 60 / self.minutes, 1.0)
        return min(steps / (self.steps or 1), 1.0)
