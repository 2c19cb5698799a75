"""The disk cache, on a copy of the package that the tests may edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyragym

CALLEE = """
from pyragym.envs.jit import kernel

@kernel
def answer():
    return {}
"""
CALLER = """
from pyragym.envs.callee import answer
from pyragym.envs.jit import entry

def make(offset):
    @entry(str(offset))
    def ask():
        return answer() + offset
    return ask
"""
ASK = """
from pyragym.envs.caller import make
for ask in make(0), make(100):
    print(ask(), "compiled" if ask.stats.cache_misses else "cached")
"""


@pytest.fixture
def package(tmp_path):
    (tmp_path / "pyragym/envs").mkdir(parents=True)
    shutil.copy(Path(pyragym.__file__).parent / "envs/jit.py", tmp_path / "pyragym/envs")
    (tmp_path / "pyragym/__init__.py").touch()
    (tmp_path / "pyragym/envs/caller.py").write_text(CALLER)
    (tmp_path / "pyragym/envs/callee.py").write_text(CALLEE.format(1))
    return tmp_path


def ask(folder, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", ASK]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).splitlines()


def test_a_second_process_compiles_nothing_until_a_callee_is_edited(package):
    assert ask(package) == ["1 compiled", "101 compiled"]
    assert ask(package) == ["1 cached", "101 cached"]
    old_files = set(package.rglob("*.nb[ic]"))
    (package / "pyragym/envs/callee.py").write_text(CALLEE.format(2))
    assert ask(package) == ["2 compiled", "102 compiled"]
    new_files = set(package.rglob("*.nb[ic]"))
    assert len(new_files) == len(old_files) == 4 and not new_files & old_files


def test_only_a_run_that_compiles_says_so_and_only_once(package):
    def notices():
        command = [sys.executable, "-B", "-c", ASK]
        run = subprocess.run(command, cwd=package, capture_output=True, text=True, check=True)
        return run.stderr.count("compiling")

    assert [notices(), notices()] == [1, 0]


def test_it_runs_where_no_cache_folder_can_be_made(package):
    # A file in the way stops even root.
    blocked = package / "pyragym/envs/__pycache__"
    blocked.touch()
    assert ask(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked))[0] == "1 compiled"
    assert not list(package.rglob("*.nbi"))
