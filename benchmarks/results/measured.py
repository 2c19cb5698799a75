"""Keeping each measurement, so that hours of work can stop, carry on and be shared out."""

import functools
import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from depends import of_training

from pyragym.envs.games import GameLike, make_game
from pyragym.train import train

MEASURED = Path(__file__).with_name("measured.jsonl")
RUNS = Path("runs", "results")

Result = dict[str, Any]
Measure = Callable[..., Any]


def digest(inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, default=str).encode()).hexdigest()[:10]


def kept(depends_on: Callable[..., object]) -> Callable[[Measure], Measure]:
    """Measure only if no line of the file has this name, these arguments and these inputs.

    `depends_on` takes the same arguments, and returns what the figure would change with.
    """

    def decorate(measure: Measure) -> Measure:
        @functools.wraps(measure)
        @functools.cache
        def look_up(*arguments: object) -> Any:
            name = " ".join([measure.__name__, *map(str, arguments)])
            inputs = digest(depends_on(*arguments))
            if _read().get(name, [None])[0] != inputs:
                print(f"measuring {name}", flush=True)
                line = json.dumps([name, inputs, measure(*arguments)])
                with MEASURED.open("a", encoding="utf-8") as file:
                    file.write(f"{line}\n")
            return _read()[name][1]

        return look_up

    return decorate


def _read() -> dict[str, list[Any]]:
    """By name, the digest of its inputs and the result. A later line replaces an earlier one."""
    MEASURED.touch()
    return {name: rest for name, *rest in map(json.loads, MEASURED.read_text("utf-8").splitlines())}


def drop_replaced_lines() -> None:
    lines = (json.dumps([name, *rest]) + "\n" for name, rest in sorted(_read().items()))
    MEASURED.write_text("".join(lines), "utf-8")


def trained(name: str, game: GameLike, **setup: Any) -> Path:
    """The folder of a finished run. One that was interrupted is resumed."""
    preset, is_self_play = make_game(game).preset, setup.get("against") is None
    inputs = of_training(preset, setup.get("network", "moves"), is_self_play)
    folder = RUNS / f"{name}-{digest(inputs)}"
    if not (folder / "evaluation.json").exists():
        train(game, out=folder, resume=folder.exists(), deals=100, report=False, **setup)
    return folder


def figures(row: Result) -> Result:
    """The numbers of an agent's row in an evaluation, without its name and its breakdowns."""
    return {key: value for key, value in row.items() if isinstance(value, int | float)}
