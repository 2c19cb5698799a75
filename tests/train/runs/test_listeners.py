"""Each row of metrics reaches a callback and TensorBoard."""

from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import pyragym
from pyragym.train import train
from pyragym.train.runs.folder import read_metrics
from support.runs import contents, tiny_run

pytestmark = pytest.mark.usefixtures("here")


def test_a_callback_gets_every_row_once_though_it_fails_in_between():
    rows = []

    def log(row):
        rows.append(dict(row))
        row.clear()
        if len(rows) == 3:
            raise ConnectionError

    with pytest.raises(ConnectionError):
        tiny_run("run", steps=2000, on_metrics=log)
    train("tripeaks", out="run", resume=True, deals=10, report=False, on_metrics=log)
    assert rows == read_metrics(Path("run")) and len(rows) == 8 and "validation" in rows[-1]
    tiny_run("unbroken", steps=2000)
    assert contents("run") == contents("unbroken")


def test_track_logs_to_a_callback_and_to_tensorboard():
    rows, sizes = [], {"deals": 10, "validation_deals": 10, "report": False}
    with pyragym.track("tripeaks", tensorboard=True, on_metrics=rows.append, **sizes) as run:
        run.log(0, loss=0.5, rate=None)
        run.log(20, "tips", loss=0.25)
    assert rows == read_metrics(run.folder) and [len(row) for row in rows] == [3, 4]
    logged = EventAccumulator(str(run.folder / "tensorboard")).Reload()
    assert [(event.step, event.value) for event in logged.Scalars("loss")] == [(0, 0.5), (20, 0.25)]
    assert [event.step for event in logged.Scalars("validation")] == [20]


def test_a_callback_that_is_no_function_is_refused_before_the_run():
    with pytest.raises(pyragym.UserError, match="on_metrics must be a function"):
        tiny_run("run", on_metrics=[])
    assert not Path("run").exists()
