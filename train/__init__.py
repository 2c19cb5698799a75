"""Training runs, sweeps and their reports. Each name loads on first use, since torch is slow to."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyragym.train.exploit import learn_best_response as learn_best_response
    from pyragym.train.run import train as train
    from pyragym.train.runs.report import write_report as write_report
    from pyragym.train.sweeps.sweep import sweep as sweep

_HOMES = {
    "learn_best_response": "exploit",
    "sweep": "sweeps.sweep",
    "train": "run",
    "write_report": "runs.report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "settings":
        return importlib.import_module(f"{__name__}.settings")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES, "settings"})
