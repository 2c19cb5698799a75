"""An installed game, as other processes find it."""

import json
import subprocess
import sys

import pytest

from support.plug_ins import CLIMB_SOURCE, install

pytestmark = pytest.mark.slow


def python(variables, *arguments):
    command = [sys.executable, *map(str, arguments)]
    finished = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished


def test_its_id_is_there_before_it_is_imported(tmp_path):
    code = (
        "import sys, gymnasium, pyragym; assert not {'climb', 'numba'} & set(sys.modules);"
        "print(gymnasium.make('pyragym/Climb-v0').action_space)"
    )
    assert python(install(tmp_path), "-c", code).stdout == "Discrete(2)\n"


def test_it_is_compiled_once_and_again_after_any_edit(tmp_path):
    def evaluate(source, limit=4):
        (tmp_path / "limits.py").write_text(f"TO_KEEP = {limit}\n")
        variables = install(tmp_path, source) | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        finished = python(
            variables, "-m", "pyragym", *["eval", "climb", "tips", "--deals", "200", "--json"]
        )
        return json.loads(finished.stdout)["baseline"]["wins"], "compiling" in finished.stderr

    source = CLIMB_SOURCE.replace("0, 0, TO_KEEP", "0, 0, limits.TO_KEEP")
    source = source.replace("from typing", "import limits\nfrom typing")
    wins, has_compiled = evaluate(source)
    files = len([*tmp_path.glob("cache/*/*.nbc")])
    assert has_compiled and evaluate(source) == (wins, False)
    assert evaluate(source, limit=3)[0] > wins
    assert evaluate(source.replace("+ state.ties >", "- 1 >"))[0] < wins
    assert len([*tmp_path.glob("cache/*/*.nbc")]) == files


def test_a_sweep_trains_it_in_worker_processes(here):
    sweep = "games = ['climb']\nseeds = 2\nsteps = 1\ndeals = 20\nvalidation_deals = 20"
    (here / "s.toml").write_text(sweep)
    out = python(install(here / "site"), "-m", "pyragym", "sweep", "s.toml", "--json").stdout
    assert json.loads(out)["trained"] == 2


@pytest.mark.parametrize(
    ("source", "entry_points", "cause"),
    [
        ("1 / 0", "climb = climb:CLIMB", "ZeroDivisionError"),
        (CLIMB_SOURCE, "ascent = climb:CLIMB", "the game's own name"),
        (CLIMB_SOURCE, "climb = climb:FIELDS", "made with pyragym.kit"),
    ],
    ids=["raises", "misnamed", "no game"],
)
def test_a_broken_one_is_reported_and_stops_no_other(source, entry_points, cause, tmp_path):
    finished = python(install(tmp_path, source, entry_points), "-m", "pyragym", "games")
    assert "did not load" in finished.stderr and cause in finished.stderr
    assert "tripeaks" in finished.stdout and "climb" not in finished.stdout
