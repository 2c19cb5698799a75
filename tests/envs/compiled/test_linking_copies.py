"""A kernel that a factory made travels to a worker by value."""

import os
import subprocess
import sys

import cloudpickle
import pytest

import pyragym

PLAY = """
import pickle, sys, pyragym
agent = pickle.load(sys.stdin.buffer)
print(pyragym.evaluate(agent.game, agent, 30, baseline=agent)["baseline"]["cards_left"])
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["best", "learned-tips"])
def test_a_worker_with_an_empty_cache_compiles_an_agent_that_it_is_sent(name, tmp_path):
    agent = pyragym.make_agent(name, "tripeaks")
    printed = subprocess.check_output(
        [sys.executable, "-c", PLAY],
        input=cloudpickle.dumps(agent),
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
    )
    expected = pyragym.evaluate("tripeaks", agent, 30, baseline=agent)["baseline"]["cards_left"]
    assert float(printed) == expected
