import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import ROOT


@pytest.mark.slow
def test_no_index_is_out_of_bounds_on_any_layout():
    tests = Path(__file__).with_name("test_any_layout.py")
    finished = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout[-5000:]
