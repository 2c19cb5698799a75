"""All that a run needs to carry on, in one file, so that it is replaced whole or not at all."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict, cast

import numpy as np
import safetensors
import safetensors.numpy

from pyragym.agents.neural.network import Tensors
from pyragym.envs import migrations
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError
from pyragym.envs.files import write_atomically
from pyragym.envs.stored import check_version

FORMAT_VERSION = 2
NAME = "checkpoint.safetensors"

Saved = dict[str, Any]  # nested dicts and lists of arrays and JSON values


class Checkpoint(TypedDict):
    run: tuple[str, str, int]  # its game, algorithm and seed
    command: str
    seconds: float
    metrics: list[dict[str, Any]]
    last_score: float | None
    best: tuple[Tensors, int, float] | None  # with its steps and its score
    learner: Saved


def save_checkpoint(folder: Path, saved: Checkpoint) -> None:
    arrays: dict[str, Array] = {}

    def set_aside(array: Array) -> dict[str, str]:
        name = str(len(arrays))
        arrays[name] = np.array(array, order="C")
        return {"array": name}

    state = json.dumps(saved, default=set_aside)
    notes = {
        "format_version": str(FORMAT_VERSION),
        "state": state,
        "sha256": _digest(state, arrays),
    }
    write_atomically(folder / NAME, safetensors.numpy.save(arrays, notes))


def load_checkpoint(folder: Path) -> Checkpoint:
    path = folder / NAME
    try:
        with safetensors.safe_open(path, "numpy") as file:
            notes = file.metadata() or {}
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version, state, digest = int(notes["format_version"]), notes["state"], notes["sha256"]
    except (safetensors.SafetensorError, KeyError, ValueError, TypeError) as error:
        raise UserError(f"{path} is damaged or cut short: {error}") from error
    check_version(f"{path} has format version", version, FORMAT_VERSION)
    if digest != _digest(state, arrays):
        raise UserError(f"{path} is damaged: it does not match its checksum")
    saved = json.loads(
        state, object_hook=lambda part: arrays[part["array"]] if part.keys() == {"array"} else part
    )
    return cast(Checkpoint, migrations.checkpoint(saved, version))


def _digest(state: str, arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(state.encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
