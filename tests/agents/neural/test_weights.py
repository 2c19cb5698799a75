import json

import numpy as np
import pytest
import safetensors.numpy

import pyragym
from pyragym.agents.neural.players import MoveScorer
from pyragym.agents.neural.weights import save_network
from support.games import positions
from support.networks import random_network

GAME = pyragym.make_game("tripeaks")


@pytest.fixture
def run(tmp_path):
    save_network(tmp_path / "best", random_network(GAME), GAME, {})
    return tmp_path


def test_the_compiled_forward_pass_is_the_plain_one_and_survives_saving(run):
    views = GAME.views(positions(GAME))
    views = views[np.bitwise_count(views["legal"]) > 1]
    network = random_network(GAME)
    moves = network.features.describe(views)
    outputs = moves.features
    for index, (weight, bias) in enumerate(network.layers):
        outputs = (np.maximum(outputs, 0) if index else outputs) @ weight + bias

    scores = MoveScorer("network", GAME, network).scores(views)
    assert scores[moves.rows, moves.actions] == pytest.approx(outputs[:, 0], abs=1e-3)
    assert np.array_equal(np.isfinite(scores), GAME.masks(views))
    for name in (run, str(run), str(run / "best.safetensors"), str(run / "best.json")):
        assert np.array_equal(pyragym.make_agent(name, GAME).scores(views), scores)


def test_other_options_give_a_notice_and_another_game_an_error(run):
    with pytest.warns(pyragym.RulesNotice, match="trained with wrap=false"):
        pyragym.make_agent(run, "tripeaks-wrap")
    with pytest.raises(pyragym.UserError, match="made for tripeaks, not pyramid; use tripeaks"):
        pyragym.make_agent(run, "pyramid")


@pytest.mark.parametrize("kind", ["format", "rules", "encoding"])
def test_a_newer_version_is_refused(run, kind):
    description = json.loads((run / "best.json").read_text())
    (run / "best.json").write_text(json.dumps(description | {f"{kind}_version": 99}))
    with pytest.raises(pyragym.UserError, match=f"{kind} version 99.*upgrade"):
        pyragym.make_agent(run, GAME)


@pytest.mark.parametrize("name", ["best.json", "best.safetensors"])
@pytest.mark.parametrize("content", [None, b"", b"[]", b"{}", b"\xff\xfe\x00", "half"])
def test_a_damaged_or_missing_file_is_named(run, name, content):
    whole = (run / name).read_bytes()
    (run / name).unlink()
    if content is not None:
        (run / name).write_bytes(whole[: len(whole) // 2] if content == "half" else content)
    with pytest.raises(pyragym.UserError, match=f"{name} is (damaged|missing)"):
        pyragym.make_agent(run, GAME)


def test_weights_of_the_wrong_shape_never_reach_compiled_code(run):
    tensors = safetensors.numpy.load_file(run / "best.safetensors")
    tensors["layers.1.weight"] = tensors["layers.1.weight"][1:]
    safetensors.numpy.save_file(tensors, run / "best.safetensors")
    with pytest.raises(pyragym.UserError, match="layer 1 has the shape"):
        pyragym.make_agent(run, GAME)


def change_tensors(run, change):
    tensors = safetensors.numpy.load_file(run / "best.safetensors")
    safetensors.numpy.save_file(change(tensors), run / "best.safetensors")


@pytest.mark.parametrize("missing", ["layers.2", "layers.2.bias", "layers.1", "layers.0.weight"])
@pytest.mark.parametrize("has_sizes", [True, False])
def test_weights_with_a_part_missing_are_refused(run, missing, has_sizes):
    if not has_sizes:
        description = json.loads((run / "best.json").read_text())
        del description["layer_sizes"]
        (run / "best.json").write_text(json.dumps(description))
    pyragym.make_agent(run, GAME)
    change_tensors(run, lambda old: {k: v for k, v in old.items() if not k.startswith(missing)})
    with pytest.raises(pyragym.UserError, match="is damaged"):
        pyragym.make_agent(run, GAME)


def test_a_narrow_hidden_layer_does_not_pass_for_the_last(tmp_path):
    save_network(tmp_path / "best", random_network(GAME, hidden=(2,)), GAME, {})
    change_tensors(tmp_path, lambda old: {k: v for k, v in old.items() if "layers.0" in k})
    with pytest.raises(pyragym.UserError, match=r"sizes \[2\], not \[2, 2\]"):
        pyragym.make_agent(tmp_path, GAME)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tensor: (tensor * 1e17).astype(np.int64), "not finite floats"),
        (lambda tensor: tensor.astype(float) * 1e60, "not finite floats"),
        (lambda tensor: tensor * np.float32(1e17), "scores overflow"),
    ],
)
def test_weights_that_overflow_never_become_moves(run, change, message):
    change_tensors(run, lambda old: {name: change(tensor) for name, tensor in old.items()})
    with pytest.raises(pyragym.UserError, match=message):
        pyragym.evaluate(GAME, run, 5)
