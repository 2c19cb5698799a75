"""Registering games for one test, and installing them for other processes."""

import contextlib
import os
import types
from unittest import mock

import gymnasium as gym

import pyragym
from pyragym.envs.plug_ins import FAMILIES, PLUG_INS, PRESETS
from support.cli import ROOT

CLIMB_SOURCE = (ROOT / "examples/own_game/climb.py").read_text("utf-8")


def climb(*edits):
    """The example's module, with each (old, new) replaced in its source."""
    source, module = CLIMB_SOURCE, types.ModuleType("climb")
    for old, new in edits:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    exec(compile(source, "climb.py", "exec"), vars(module))
    return module


@contextlib.contextmanager
def registered(*games):
    with contextlib.ExitStack() as stack:
        for registry in (FAMILIES, PRESETS, PLUG_INS):
            stack.enter_context(mock.patch.object(registry, "entries", dict(registry)))
        for table in (pyragym.ENV_IDS, gym.registry):
            stack.enter_context(mock.patch.dict(table))
        for game in games:
            pyragym.register_game(game)
        yield


def install(folder, source=CLIMB_SOURCE, entry_points="climb = climb:CLIMB"):
    """As pip would leave it. Returns the variables with which a process finds it."""
    (metadata := folder / "climb-1.0.dist-info").mkdir(parents=True, exist_ok=True)
    (metadata / "METADATA").write_text("Name: climb\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[pyragym.games]\n{entry_points}\n")
    (folder / "climb.py").write_text(source, "utf-8")
    return os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
