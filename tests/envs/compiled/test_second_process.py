"""What one process compiled, the next one uses."""

import os
import subprocess
import sys

import pytest

from support.cli import ROOT

SEARCH = """
import sys, pyragym
for draw in map(int, sys.argv[1:]):
    agent = pyragym.make_agent("search:50", "pyramid-relaxed", draw=draw)
    (row,) = pyragym.evaluate(agent.game, agent, 40, baseline=agent)["agents"]
    print(agent.guide.features.name, row["cards_left"])
"""


def run(*arguments, folder, **variables):
    path = os.pathsep.join([str(ROOT / "tests"), *sys.path])
    environment = os.environ | {"PYTHONPATH": path, **variables}
    finished = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr
    return finished


@pytest.mark.slow
def test_no_env_agent_or_command_compiles_twice(tmp_path_factory):
    run("-m", "support.use_everything", folder=tmp_path_factory.mktemp("first"))
    second = run("-m", "support.use_everything", folder=tmp_path_factory.mktemp("second"))
    assert second.stdout.split() == []


@pytest.mark.slow
def test_searches_that_two_processes_cached_play_the_same_together(tmp_path):
    def search(*draws):
        variables = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONHASHSEED": "0"}
        return run("-c", SEARCH, *draws, folder=tmp_path, **variables)

    apart = [search(draw).stdout.strip() for draw in "13"]
    # Only with different features does each have kernels of its own, under the same names.
    assert [line.split()[0] for line in apart] == ["details", "options"]
    files = set(tmp_path.rglob("*"))
    together = search(*"13")
    assert together.stdout.splitlines() == apart and "compiling" not in together.stderr
    assert set(tmp_path.rglob("*")) == files
