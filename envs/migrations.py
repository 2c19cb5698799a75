"""What earlier versions stored, turned into today's format. No other code knows an older one.

Each function takes what was loaded, as plain dicts and arrays, and is harmless on today's.
"""

import ast
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.options import Options
from pyragym.envs.games import make_game

Stored = dict[str, Any]


def options(preset: str, stored: Options) -> Options:
    """An option that is newer than a file takes its default, which is how the game went then."""
    return make_game(preset, **stored).options


def weights(stored: Stored) -> Stored:
    """At first there was only the move scorer, and its sizes were not recorded."""
    added = {"network": "moves", "observation": None, "layer_sizes": None, "all_table_sizes": False}
    return added | _with_every_option(stored)


def run_config(folder: Path, stored: Stored) -> Stored:
    """At first there was only the move scorer, and a run did not record its command."""
    purpose = stored.get("purpose") or _purpose_of_an_early_run(folder)
    return {"network": "moves"} | _with_every_option(stored) | {"purpose": purpose}


def _purpose_of_an_early_run(folder: Path) -> str:
    """`exploit` left two traces: its command line, and a baseline other than `tips`."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (folder / "command.txt").read_bytes().split()[1:2] == [b"exploit"]:
            return "exploit"
        if json.loads((folder / "evaluation.json").read_bytes())["baseline"]["agent"] != "tips":
            return "exploit"
    return "train"


def sweep_run(settings: Stored, stored: Stored) -> Stored:
    """A run cannot differ from its sweep file, whose `settings` these are, in a newer setting."""
    job: Stored = {"network": "moves", "named": [], **_with_every_option(stored["job"])}
    return stored | {"job": job | {"settings": settings | job["settings"]}}


def trials(stored: Stored) -> Stored:
    return stored | {"setup": _with_every_option(stored["setup"])}


def _with_every_option(stored: Stored) -> Stored:
    return stored | {"options": options(stored["game"], stored["options"])}


def checkpoint(stored: Stored, version: int) -> Stored:
    """Version 1 kept a move scorer as a list of layers, self-play's pool apart, and no memory."""
    if version > 1:
        return stored
    learner = stored["learner"] | stored.pop("course")
    if "average" in learner:  # as in PPO's
        learner["average"] = _named_tensors(learner["average"])
        learner.setdefault("with_moments", range(len(learner["moments"])))
        learner["ahead"] = None
        learner["games"] = learner["games"] and learner["games"] | {"memories": []}
    if "snapshots" in learner:
        learner["snapshots"] = [_named_tensors(each) for each in learner["snapshots"]]
    best = stored["best"] and [_named_tensors(stored["best"][0]), *stored["best"][1:]]
    return stored | {"learner": learner, "best": best}


def _named_tensors(network: Stored | list[list[Array]]) -> Stored:
    if isinstance(network, dict):
        return network
    return {
        f"layers.{index}.{part}": array
        for index, layer in enumerate(network)
        for part, array in zip(("weight", "bias"), layer, strict=True)
    }


def copy_states(stored: Array, layout: str, states: States) -> bool:
    """Copy a checkpoint's games in play into `states`, if they have the same fields.

    `stored` holds their bytes. Between versions fields have moved, and a level has gained some.
    A table has gained its log, which starts here, and the cards that each seat received.
    """
    dtype = np.lib.format.descr_to_dtype(ast.literal_eval(layout))
    old, gained = stored.view(dtype), set(states.dtype.names or ()) ^ set(dtype.names or ())
    gained -= {"to_clear"}  # only the env's own shaped reward reads it, which no learner takes
    is_early_table = gained == {"events", "event_count", "received"}
    if gained and not (is_early_table and not old["discarded"].any()):
        return False
    _copy_by_name(old, states)
    if is_early_table:
        states["events"] = states["event_count"] = states["received"] = 0
        states["received"][..., : old["pictures"].shape[-1]] = old["pictures"]
    return True


def _copy_by_name(source: Array, target: Array) -> None:
    for field in source.dtype.names or ():
        if source[field].dtype.names:
            _copy_by_name(source[field], target[field])
        else:
            target[field] = source[field]
