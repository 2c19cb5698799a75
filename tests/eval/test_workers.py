import os
import signal
import subprocess
import sys

import pytest

import pyragym
from pyragym.eval.matches import match, play
from pyragym.eval.workers import Processes, WorkerDied, count_workers
from support.cli import cli_error


@pytest.mark.slow
def test_a_dead_worker_costs_only_a_retry(tmp_path):
    def square(number):
        marker = tmp_path / "died"
        if number == 3 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number * number

    assert list(Processes(square, 2).map(range(6))) == [0, 1, 4, 9, 16, 25]
    assert (tmp_path / "died").exists()


@pytest.mark.slow
def test_a_task_that_always_kills_its_worker_is_given_up():
    with pytest.raises(WorkerDied):
        list(Processes(os._exit, 1).map([1]))


@pytest.mark.slow
def test_a_large_evaluation_runs_on_processes_with_the_same_result(here, monkeypatch):
    (here / "mine.py").write_text(
        "import os, pathlib\n"
        "def choose(view, rng):\n"
        "    pathlib.Path(f'pid-{os.getpid()}').touch()\n"
        "    return view.moves[rng.integers(len(view.moves))]\n"
    )
    monkeypatch.setattr(match, "_LARGE_IN_PYTHON", 40)
    monkeypatch.setattr(play, "CHUNK", 10)

    def run(workers):
        result = pyragym.evaluate("tripeaks", "py:mine.py:choose", 40, workers=workers)
        return result["agents"][0] | {"seconds_per_game": 0}

    assert run(2) == run(1)
    assert len(list(here.glob("pid-*"))) == 3


@pytest.mark.parametrize(
    ("module", "command", "extra"),
    [
        ("ray", "eval tripeaks tips --ray auto", "ray"),
        ("minari", "export tripeaks tips a-v0", "minari"),
        ("torch.utils.tensorboard", "train tripeaks --tensorboard", "tensorboard"),
    ],
)
def test_a_missing_extra_names_its_install_command(module, command, extra, here, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{extra}]"' in cli_error(*command.split())
    assert not list(here.iterdir())


@pytest.mark.slow
def test_workers_are_stopped_on_a_machine_without_pgrep():
    code = "from pyragym.eval.workers import Processes; print(*Processes(abs, 2).map([-1, -2]))"
    finished = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"PATH": ""},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (finished.stdout, finished.stderr) == ("1 2\n", "")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_default_is_a_worker_for_each_core_that_may_be_used():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert count_workers(None) == 1
    finally:
        os.sched_setaffinity(0, allowed)
