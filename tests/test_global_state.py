"""No public function leaves a trace in the caller's generators or environment."""

import os
import random
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import pyragym
from support.runs import contents, tiny_run

pytestmark = pytest.mark.usefixtures("here")


def global_state():
    generators = random.getstate(), np.random.get_state()[1].tobytes(), np.random.get_state()[2:]
    of_torch = torch.get_rng_state().numpy().tobytes(), torch.get_num_threads()
    return *generators, *of_torch, torch.is_grad_enabled(), dict(os.environ), Path.cwd()


def train_and_resume():
    tiny_run("run", steps=300, network="mlp")
    pyragym.train.train("tripeaks", out="run", resume=True, steps=600, deals=2, report=False)
    pyragym.evaluate("tripeaks", ["run", "sb3:model.zip"], 5)


def exploit():
    changes = {"envs": 8, "validations": 0}
    pyragym.train.learn_best_response(
        "drinking-bluff", "odds", steps=1, deals=2, changes=changes, search_deals=0
    )


def track():
    with pyragym.track("tripeaks", deals=5, validation_deals=5) as run:
        run.log(1, "greedy")


def analyse():
    pyragym.tune("tripeaks", "tips", trials=2, deals=5)
    pyragym.explain("drinking-bluff", "odds", 2, training_deals=2)
    pyragym.export_dataset("tripeaks", "tips", "pyragym/tripeaks-v0", 2)


@pytest.mark.slow
@pytest.mark.parametrize("use", [train_and_resume, exploit, track, analyse])
def test_the_global_state_is_as_it_was(use, here, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(here / "datasets"))
    MaskablePPO("MlpPolicy", pyragym.make_env("tripeaks"), seed=3).save("model.zip")
    use()  # importing a library may set a variable
    random.random(), np.random.random(), torch.rand(1)
    for made in ("run", "datasets"):
        if Path(made).exists():
            Path(made).rename(f"first-{made}")
    before = global_state()
    use()
    assert global_state() == before


def test_a_callback_that_draws_random_numbers_does_not_change_the_run():
    tiny_run("plain", steps=600)
    tiny_run("drawing", steps=600, progress=lambda *_: (np.random.random(), torch.rand(1)))
    assert contents("plain") == contents("drawing")
