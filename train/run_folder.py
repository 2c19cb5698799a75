"""The folder that holds one training run."""

import csv
import itertools
import platform
import shlex
import sys
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from pyragym.agents.weights import write_atomically, write_json
from pyragym.envs.errors import UserError

FORMAT_VERSION = 1
_PACKAGES = ("pyragym", "gymnasium", "numba", "numpy", "sb3-contrib", "stable-baselines3", "torch")


def command_line() -> str:
    program = Path(sys.argv[0]).name.replace("__main__.py", "pyragym")
    return shlex.join([program, *sys.argv[1:]])


def create_run_folder(out: str | Path | None, preset: str, config: Mapping[str, Any]) -> Path:
    """Claim `out`, or else the first free runs/PRESET-N, and record how the run was started."""
    if out is None:
        names = (Path("runs", f"{preset}-{number}") for number in itertools.count(1))
        folder = next(name for name in names if _claim(name))
    else:
        folder = Path(out).expanduser()
        if not _claim(folder):
            free = (f"{folder}-{number}" for number in itertools.count(2))
            suggestion = next(name for name in free if not Path(name).exists())
            raise UserError(
                f"{folder} already exists, and a run is never overwritten; try --out {suggestion}"
            )
    write_json(folder / "config.json", {"format_version": FORMAT_VERSION, **config})
    command = command_line() + "\n"
    write_atomically(folder / "command.txt", command.encode(errors="surrogateescape"))
    versions = {name: metadata.version(name) for name in _PACKAGES}
    machine = {"python": platform.python_version(), "platform": platform.platform()}
    write_json(folder / "versions.json", versions | machine)
    return folder


def _claim(folder: Path) -> bool:
    """An empty folder will do. Of two processes given one folder, only one can make the config."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            return False
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot create the run folder {folder}: {error.strerror}") from error
    try:
        (folder / "config.json").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def append_metrics(folder: Path, row: Mapping[str, Any]) -> None:
    with (folder / "metrics.csv").open("a", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(row))
        if file.tell() == 0:
            writer.writeheader()
        writer.writerow(row)
