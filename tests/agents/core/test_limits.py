"""The solvers share the machine's memory, and stop when they are asked to."""

import signal
import subprocess
import sys
import threading
import time

import pytest

import pyragym
from pyragym.agents.core import limits
from pyragym.agents.core.limits import DEFAULT_LIMITS, Limits
from pyragym.envs.engine.threads import map_in_order

MB = 2**20


@pytest.mark.parametrize(
    ("groups", "file"),
    [
        ("0::/job/step", "job/memory.max"),
        ("0::/", "memory.max"),
        ("3:cpu:/\n4:memory:/docker/1f", "memory/memory.limit_in_bytes"),
    ],
)
def test_the_budget_heeds_a_container(groups, file, tmp_path, monkeypatch):
    (tmp_path / "job/step").mkdir(parents=True)
    (tmp_path / "job/step/memory.max").write_text("max\n")
    (tmp_path / "memory").mkdir()
    (tmp_path / "own").write_text(groups)
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
    monkeypatch.setattr(limits, "_OWN_CGROUPS", tmp_path / "own")
    free = limits.memory_budget.__wrapped__()
    (tmp_path / file).write_text(f"{free // 2}\n")
    assert limits.memory_budget.__wrapped__() < free * 3 // 8


def record_claims(monkeypatch):
    totals = []

    class Claims(list):
        def append(self, size):
            super().append(size)
            totals.append(sum(self))

    monkeypatch.setattr(limits, "_CLAIMS", Claims())
    return totals


@pytest.mark.parametrize("given", [None, 25])
def test_threads_wait_for_their_share(given, monkeypatch):
    monkeypatch.setattr(limits, "memory_budget", lambda: (1000 if given else 25) * MB)
    totals, pairs = record_claims(monkeypatch), threading.Barrier(2, timeout=20)

    def work(_):
        with DEFAULT_LIMITS.changed(None, given).claim(10 * MB):
            pairs.wait()

    list(map_in_order(work, range(6), 6))
    assert len(totals) == 6 and max(totals) == 20 * MB


@pytest.mark.slow
def test_workers_that_are_short_of_memory_find_the_same_chances(monkeypatch):
    def solve(deal):
        return pyragym.solve("golf-wrap", deal, after=["draw"] * 4, fair=True).chance

    totals, alone = record_claims(monkeypatch), [solve(deal) for deal in range(3)]
    budget = max(totals)
    assert None not in alone and budget < Limits().memory_mb * MB
    monkeypatch.setattr(limits, "memory_budget", lambda: budget)
    assert list(map_in_order(solve, range(3), 3)) == alone and max(totals) == budget


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_a_deal_of_golf_is_solved_under_a_limit_on_addresses():
    command = f"ulimit -v 3000000; {sys.executable} -m pyragym solve golf --deal 1 --fair --json"
    finished = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert f'"chance": {pyragym.seeds.optimum("golf")[1]:.4f}'[:-1] in finished.stdout


def test_an_interrupt_reaches_the_work_on_other_threads():
    both, outcomes = threading.Barrier(3, timeout=20), []

    def work(_):
        both.wait()
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            time.sleep(0.01)
        outcomes.append("ran to its end")

    def tasks():
        yield from range(2)
        both.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(map_in_order(work, tasks(), 2))
    assert not outcomes


@pytest.mark.slow
def test_a_command_stops_though_its_agent_never_returns_to_python(here):
    (here / "mine.py").write_text(
        "import numba\n"
        "@numba.njit('float64()', nogil=True)\n"
        "def spin():\n    x = 0.3\n    while x < 2: x = 3.9 * x * (1 - x)\n    return x\n"
        "def play(view, rng):\n    print('spinning', flush=True)\n    spin()\n"
    )
    command = [sys.executable, "-m", "pyragym", "eval", "tripeaks", "py:mine.py:play"]
    # A test run in the background ignores Ctrl-C, and so would its children.
    heeds = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    command.append("--workers=1")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **heeds) as process:
        try:
            assert "spinning\n" in iter(process.stderr.readline, "")
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1] == "stopped\n"
        finally:
            process.kill()
    assert process.returncode == 130
