"""The folder that holds one training run."""

import csv
import io
import itertools
import platform
import shlex
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from pyragym.envs import migrations
from pyragym.envs.errors import UserError
from pyragym.envs.files import read_text, write_atomically
from pyragym.envs.locks import LOCK_FILE, InUse, locked
from pyragym.envs.stored import MOST_BYTES, read_json, write_json
from pyragym.train.runs.config import RunConfig

FORMAT_VERSION = 1
_PACKAGES = ("pyragym", "gymnasium", "numba", "numpy", "sb3-contrib", "stable-baselines3", "torch")


def command_line() -> str:
    program = Path(sys.argv[0]).name.replace("__main__.py", "pyragym")
    return shlex.join([program, *sys.argv[1:]])


def is_blank(folder: Path) -> bool:
    """Missing or empty, apart from what a run that was killed at once can leave."""
    if not folder.is_dir():
        return not folder.exists()
    return all(path.name == LOCK_FILE or path.suffix == ".partial" for path in folder.iterdir())


@contextmanager
def claim_folder(out: str | Path | None, label: str, resume: bool) -> Iterator[Path]:
    """Lock `out`, or else the first free runs/LABEL-N. Only a resumed run's may hold anything."""
    numbered = (Path("runs", f"{label}-{number}") for number in itertools.count(1))
    with ExitStack() as stack:
        for folder in numbered if out is None else [Path(out).expanduser()]:
            if resume or is_blank(folder):
                try:
                    stack.enter_context(locked(folder))
                except InUse:
                    if out is None:  # another run took this number a moment ago
                        continue
                    raise
                if resume or is_blank(folder):
                    yield folder
                    return
        free = (f"{out}-{number}" for number in itertools.count(2))
        raise UserError(
            f"{out} already exists, and a run is never overwritten; try --out "
            f"{next(name for name in free if not Path(name).exists())}, or add --resume"
        )


def write_config(folder: Path, config: RunConfig) -> None:
    write_json(folder / "config.json", {"format_version": FORMAT_VERSION, **asdict(config)})
    if not (folder / "versions.json").exists():
        command = command_line() + "\n"
        write_atomically(folder / "command.txt", command.encode(errors="surrogateescape"))
        versions = {name: metadata.version(name) for name in _PACKAGES}
        machine = {"python": platform.python_version(), "platform": platform.platform()}
        write_json(folder / "versions.json", versions | machine)


def read_config(folder: Path) -> RunConfig:
    path = folder / "config.json"
    if not path.is_file():
        raise UserError(f"{folder} is no run folder: it has no config.json")
    return read_json(path, RunConfig, FORMAT_VERSION, partial(migrations.run_config, folder))


@contextmanager
def unless_held_open(remedy: str) -> Iterator[None]:
    """Windows replaces no file that another program has open, which is no reason to stop a run."""
    try:
        yield
    except PermissionError as error:
        notice = f"{error.filename} is out of date, since another program has it open. {remedy}"
        warnings.warn(notice, stacklevel=1)


def write_metrics(
    folder: Path, rows: Sequence[Mapping[str, Any]], name: str = "metrics.csv"
) -> None:
    if rows:
        out = io.StringIO()
        writer = csv.DictWriter(out, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
        write_atomically(folder / name, out.getvalue().encode())


def read_metrics(folder: Path) -> list[dict[str, float]]:
    """Empty cells are left out."""
    path, rows = folder / "metrics.csv", []
    reader = csv.DictReader(io.StringIO(read_text(path, MOST_BYTES) if path.exists() else ""))
    try:
        for row in reader:
            if None in row or None in row.values() or not row.get("steps"):
                raise ValueError("it does not match the header")
            rows.append({key: float(value) for key, value in row.items() if value})
    except (ValueError, csv.Error) as error:
        raise UserError(f"{path}, line {reader.line_num}: damaged or cut short: {error}") from error
    return rows
