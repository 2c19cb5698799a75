"""Kill one run 20 times at random moments, and then let it finish: kill_run.py FOLDER STEPS.

Each attempt is a fork of this process, so that none spends its short life on imports.
"""

import os
import random
import signal
import sys
import time
from pathlib import Path

import pyragym
from pyragym.train import loop
from pyragym.train.runs.checkpoint import NAME, load_checkpoint
from support.runs import tiny_run

folder, steps, rng = Path(sys.argv[1]), int(sys.argv[2]), random.Random(0)
tiny_run(folder.with_name("warm"), steps=256)
loop.CHECKPOINT_SECONDS = 0  # so that many kills land inside a write
began = time.monotonic()
tiny_run(folder.with_name("unbroken"), steps=steps)
seconds, reached = time.monotonic() - began, [0]
for _ in range(20):
    if (child := os.fork()) == 0:
        tiny_run(folder, steps=steps, resume=True)
        os._exit(0)
    time.sleep(rng.uniform(0, seconds / 10))
    os.kill(child, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (-signal.SIGKILL, 0)
    if (folder / NAME).exists():
        reached.append(load_checkpoint(folder)["learner"]["steps"])
    if (folder / "best.safetensors").exists():
        pyragym.make_agent(folder, "tripeaks")
tiny_run(folder, steps=steps, resume=True)
print(*reached)
