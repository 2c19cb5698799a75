import logging
import os
import signal

import pytest
from hypothesis import settings

# The tests run in two processes, and more threads than cores would slow them badly.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

logging.getLogger("pyragym").setLevel(logging.ERROR)  # which test compiles first is chance

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def not_under_nohup():
    """For tests of SIGHUP, which this process and its children would otherwise ignore."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)
