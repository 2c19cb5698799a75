"""What one process compiled, the next one uses."""

import os
import subprocess
import sys

from support.cli import ROOT

SEARCH = """
import sys, pyragym
for preset in sys.argv[1:]:
    (row,) = pyragym.evaluate(preset, "search:50", 40, baseline="search:50")["agents"]
    print(row["cards_left"])
"""


def run(*arguments, folder, **variables):
    path = os.pathsep.join([str(ROOT / "tests"), *sys.path])
    environment = os.environ | {"PYTHONPATH": path, **variables}
    finished = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr
    return finished


def test_no_env_agent_or_command_compiles_twice(tmp_path_factory):
    run("-m", "support.use_everything", folder=tmp_path_factory.mktemp("first"))
    second = run("-m", "support.use_everything", folder=tmp_path_factory.mktemp("second"))
    assert second.stdout.split() == []


def test_searches_that_two_processes_cached_play_the_same_together(tmp_path):
    def search(*presets):
        variables = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONHASHSEED": "0"}
        return run("-c", SEARCH, *presets, folder=tmp_path, **variables)

    # Their networks have different features, so each has an `add_moves` of its own.
    presets = ("pyramid", "pyramid-microsoft")
    apart = [search(preset).stdout.strip() for preset in presets]
    files = set(tmp_path.rglob("*"))
    together = search(*presets)
    assert together.stdout.split() == apart and "compiling" not in together.stderr
    assert set(tmp_path.rglob("*")) == files
