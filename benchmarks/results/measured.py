"""Keeping each measurement, so that hours of work can stop, carry on and be shared out."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from pyragym.train import train

MEASURED = Path(__file__).with_name("measured.jsonl")
RUNS = Path("runs", "results")

Result = dict[str, Any]
_Measure = TypeVar("_Measure", bound=Callable[..., Any])


def kept(measure: _Measure) -> _Measure:
    """Call it only if no line of the file has its name and arguments, and then add that line."""

    @functools.wraps(measure)
    def look_up(*arguments: object) -> Any:
        name = " ".join([measure.__name__, *map(str, arguments)])
        if name not in _read():
            print(f"measuring {name}", flush=True)
            line = json.dumps([name, measure(*arguments)])
            with MEASURED.open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")
        return _read()[name]

    return cast(_Measure, look_up)


def _read() -> Result:
    MEASURED.touch()
    return dict(map(json.loads, MEASURED.read_text("utf-8").splitlines()))


def trained(name: str, preset: str, **setup: Any) -> Path:
    """The folder of a finished run. One that was interrupted is resumed."""
    folder = RUNS / name
    if not (folder / "evaluation.json").exists():
        train(preset, out=folder, resume=folder.exists(), deals=100, report=False, **setup)
    return folder


def figures(row: Result) -> Result:
    """The numbers of an agent's row in an evaluation, without its name and its breakdowns."""
    return {key: value for key, value in row.items() if isinstance(value, int | float)}
