import json
import threading

import numba
import numpy as np
import pytest
import torch
from scipy.special import expit

import pyragym
from pyragym.agents.neural.perceptron import Packed, forward, pack, unpack
from pyragym.agents.planning.solver import new_workspace, solve_state
from pyragym.train import train
from pyragym.train.settings import ValueSettings
from pyragym.train.value.gradients import backward
from pyragym.train.value.learner import Actor
from pyragym.train.value.targets import make_look_ahead, solver_teacher
from support.games import keys, positions, step
from support.networks import random_network
from support.runs import contents, tiny_run

SMALL = ValueSettings(hidden=(32,), batch_size=64, learning_rate=3e-3, validation_deals=200)


@numba.njit
def gradient_of(parameters, widths, units):
    gradient = np.zeros_like(parameters)
    forward(parameters, widths, units)
    backward(parameters, widths, units, 0.5, np.zeros_like(units), gradient)
    return gradient


def test_the_backward_pass_agrees_with_torch():
    layers = random_network(pyragym.make_game("tripeaks"), hidden=(70, 40)).layers
    packed, rng = pack(layers), np.random.default_rng(1)
    sizes = [len(layers[0][0]), *(len(bias) for _, bias in layers)]
    inputs = np.float32(rng.normal(size=sizes[0]) * rng.integers(2, size=sizes[0]))
    units = packed.new_units()
    units[: len(inputs)] = inputs
    ours = unpack(Packed(gradient_of(*packed, units), packed.widths), sizes)

    theirs = [[torch.tensor(part, requires_grad=True) for part in layer] for layer in layers]
    values = torch.tensor(inputs)
    for index, (weight, bias) in enumerate(theirs):
        values = (values.relu() if index else values) @ weight + bias
    (0.5 * values[0]).backward()
    for our_layer, their_layer in zip(ours, theirs, strict=True):
        for our_part, their_part in zip(our_layer, their_layer, strict=True):
            assert our_part.any()
            assert our_part == pytest.approx(their_part.grad.numpy(), abs=1e-3)


@pytest.mark.slow
def test_looking_ahead_is_the_mean_value_over_the_cards_that_can_show():
    game = pyragym.make_game("tripeaks")
    guide, views = pyragym.make_agent("best", game), game.views(positions(game, 30, "tips"))
    look_ahead, units = make_look_ahead(game.solitaire, guide.features), guide.packed.new_units()
    compiled = numba.njit(lambda views, *rest: look_ahead(views[0], *rest))
    checked = set()
    for view in views[views["moves"] < 12].reshape(-1, 1):
        action = guide.act(view, keys(1))[0]
        worlds = game.resample(view.repeat(3000), keys(3000))
        step(game, worlds, np.full(3000, action))
        shown = int(view["unseen"][0, 1:].sum() - worlds["unseen"][0, 1:].sum())
        # `scores` leaves a forced move unscored, so take positions where a play always follows.
        if shown and shown not in checked and (np.bitwise_count(worlds["legal"]) > 1).all():
            expected = expit(guide.scores(game.views(worlds)).max(axis=1)).mean()
            found = [compiled(view, action, key, *guide.packed, units) for key in keys(100)]
            assert np.mean(found) == pytest.approx(expected, abs=0.005)
            checked.add(shown)
    assert checked == {1, 2}


@pytest.mark.slow
def test_the_teacher_finds_the_move_that_lost_once_nothing_is_hidden():
    game = pyragym.make_game("pyramid-microsoft")
    first_lost, work = solver_teacher(game.solitaire), new_workspace(game)
    compiled = numba.njit(lambda states, work: first_lost(states, work))
    every, blunders = positions(game, 30, "tips"), 0
    for cards in np.unique(every["cards"], axis=0):
        states = every[(every["cards"] == cards).all(axis=1)]
        is_lost = [
            state["seen"] == 52 and not solve_state(game, states[[row]]).solvable
            for row, state in enumerate(states)
        ]
        expected = [*is_lost, True].index(True)
        assert compiled(states, work) == expected
        blunders += expected < len(states) and states[expected - 1]["seen"] == 52
    assert blunders > 0


@pytest.mark.slow
def test_value_learning_beats_greedy_and_repeats(tmp_path):
    runs = [
        train(
            "tripeaks", algo="value", steps=200_000, deals=2000, out=tmp_path / name, settings=SMALL
        )
        for name in ("first", "second")
    ]
    _, greedy, _, learned = runs[0].result["agents"]
    assert learned["low"] > greedy["high"]
    first, second = ((run.folder / "last.safetensors").read_bytes() for run in runs)
    assert first == second
    assert json.loads((runs[0].folder / "best.json").read_text())["encoding_version"] == 3


@pytest.mark.parametrize(
    ("game", "keywords", "message"),
    [
        ("drinking-bluff", {"algo": "value"}, "for a solitaire"),
        ("tripeaks", {"all_table_sizes": True}, "needs self-play"),
    ],
)
def test_settings_that_do_not_fit_the_game(game, keywords, message, tmp_path):
    with pytest.raises(pyragym.UserError, match=message):
        train(game, out=tmp_path, **keywords)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tripeaks", "pyramid"])
def test_the_weights_are_the_same_on_any_number_of_cores(game, tmp_path):
    for workers in (1, 2, 5):
        tiny_run(tmp_path / str(workers), game, "value", steps=20_000, workers=workers)
    assert contents(tmp_path / "1") == contents(tmp_path / "2") == contents(tmp_path / "5")


def test_the_batches_are_shared_out_among_the_workers(tmp_path, monkeypatch):
    threads, play = set(), Actor.play

    def noted(actor, hyper):
        threads.add(threading.current_thread())
        return play(actor, hyper)

    monkeypatch.setattr(Actor, "play", noted)
    tiny_run(tmp_path / "one", algo="value", steps=1, workers=1)
    assert threads == {threading.current_thread()}
    tiny_run(tmp_path / "two", algo="value", steps=1, workers=2, changes={"batch_size": 512})
    assert len(threads) == 3
