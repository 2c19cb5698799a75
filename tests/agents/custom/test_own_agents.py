"""`py:`, `policy:` and `sb3:` agents."""

import math

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO

import pyragym
from pyragym.agents import BatchPolicy
from support.cli import ROOT, cli, cli_error, cli_json
from support.decks import deck_with, play, start


def names(cards):
    return [card.name for card in cards]


def test_the_readable_pyramid():
    ranks = dict(zip(range(21, 31), "6722333" + "9Q8", strict=True))
    env = start("pyramid-redeal", deck_with(ranks | {15: "K"}))
    play(env, "draw", "draw")
    view = env.view()
    assert names(view.waste) == ["9c", "Qc"]
    assert names(view.stock) == ["8c"] + ["??"] * 21
    assert names(view.covered_by[15]) == ["6c", "7c"]
    assert [card.slot for card in view.covers[22]] == [15, 16]
    assert [card.slot for card in view.free] == list(range(21, 28))
    assert (view.seen[13], view.unseen[13], sum(view.unseen.values())) == (1, 3, 21)
    assert (view.redeals_left, view.rules["redeals"]) == (2, 2)
    pair, draw = view.moves
    assert (pair.name, pair.kind, names(pair.frees)) == ("pair 6c 7c", "pair", ["Kc"])
    assert [(card.rank, card.slot) for card in pair.cards] == [(6, 21), (7, 22)]
    assert (draw.kind, draw.cards, draw.frees) == ("draw", (), ())
    assert start("tuts-tomb", deck_with({})).view().redeals_left == math.inf


def test_the_readable_tripeaks_keeps_a_freed_card_face_down():
    env = start("tripeaks", deck_with(dict(zip(range(18, 29), "2377779999A", strict=True))))
    play(env, "play 2")
    view = env.view()
    assert names(view.waste) == ["Ac", "2c"]
    assert [(card.slot, card.rank, card.name) for card in view.moves[0].frees] == [(9, None, "??")]
    assert (len(view.stock), len(view.layout), sum(view.seen.values())) == (23, 27, 11)


@pytest.mark.parametrize("game", ["pyramid", "tripeaks"])
def test_the_examples_run(game):
    heuristic = f"py:{ROOT}/examples/heuristic.py:free_most"
    policy = f"policy:{ROOT}/examples/policy.py:make_policy"
    rows = cli_json("eval", game, "random", heuristic, policy, "--deals", 100)["agents"]
    assert [row["illegal_moves"] for row in rows] == [0, 0, 0]
    assert rows[1]["cards_left"] < rows[0]["cards_left"]


def test_every_way_to_answer():
    answers = [
        lambda view, rng: None,
        lambda view, rng: view.moves[0],
        lambda view, rng: view.moves[0].name,
        lambda view, rng: view.moves[0].action,
        lambda view, rng: 0,
    ]
    result = pyragym.evaluate("tripeaks", answers, 50)
    cards_left = [row["cards_left"] for row in result["agents"]]
    assert cards_left[0] == result["baseline"]["cards_left"]
    assert cards_left[1] == cards_left[2] == cards_left[3] != cards_left[0]
    assert [row["illegal_moves"] for row in result["agents"]] == [0, 0, 0, 0, 50]


def test_a_heuristic_that_raises_shows_its_traceback_deal_and_position(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def pick(view, rng):\n    if view.waste[-1].rank == 13:\n        return 1 / 0\n"
    )
    env = pyragym.make_env("tripeaks")
    for deal in range(100):
        env.reset(options={"deal": deal})
        if "waste K" in env.unwrapped.describe():
            break
    status, out, err = cli("eval", "tripeaks", f"py:{tmp_path}/mine.py:pick", "--deals", 100)
    assert (status, out) == (2, "")
    assert 'mine.py", line 3, in pick' in err and "ZeroDivisionError" in err
    assert f"on deal {deal} of tripeaks, move 1:\n\n{env.unwrapped.describe()}" in err
    assert "heuristic.py" not in err


OWN_FILE = """
import numpy as np

def wrong_move(view, rng):
    return "drw"

def pyramid_sized():
    return lambda observations, masks: np.ones((len(masks), 53))

def logits():
    return lambda observations, masks: -np.ones(masks.shape)

def floats():
    return lambda observations, masks: masks.argmax(1) * 1.0

def too_high():
    return lambda observations, masks: np.full(len(masks), 51)

def no_factory(game, depth):
    return lambda observations, masks: masks.argmax(1)
"""


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("py:mine.py:wrong_move", "did you mean 'draw'"),
        ("py:mine.py:wrong_mov", "did you mean 'wrong_move'"),
        ("py:mien.py:wrong_move", "did you mean 'mine.py'"),
        ("py:mine.py", "write py:FILE.py:NAME"),
        ("mine.py:wrong_move", "write py:FILE.py:NAME"),
        ("policy:mine.py:pyramid_sized", "it would fit pyramid"),
        ("policy:mine.py:logits", "no probabilities"),
        ("policy:mine.py:floats", "whole numbers"),
        ("policy:mine.py:too_high", "another game"),
        ("policy:mine.py:no_factory", "needs a value for depth"),
        ("model.zip", "write sb3:model.zip"),
        ("sb3:mine.py", "does not load"),
        ("sb3:model.zip", "no file"),
    ],
)
def test_a_bad_agent_gets_one_line(agent, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(OWN_FILE)
    assert message in cli_error("eval", "tripeaks", agent, "--deals", 5)


def test_probabilities_are_sampled_among_the_legal_actions():
    game = pyragym.make_game("tripeaks")
    even = BatchPolicy(lambda observations, masks: np.ones(masks.shape), game)
    ours, plain = pyragym.evaluate(game, [even, "random"], 2000)["agents"]
    assert ours["illegal_moves"] == 0
    assert ours["cards_left"] == pytest.approx(plain["cards_left"], abs=0.1)


@pytest.mark.parametrize(
    ("observation", "as_dict"), [("float", False), ("compact", False), ("float", True)]
)
def test_a_saved_model_scores_as_it_does_in_the_env(observation, as_dict, tmp_path):
    env = gym.make("pyragym/TriPeaks-v0", observation=observation)
    env = pyragym.DictObservation(env) if as_dict else env
    model = MaskablePPO("MultiInputPolicy" if as_dict else "MlpPolicy", env, seed=1)
    model.save(tmp_path / "model.zip")
    cards_left = 0
    for deal in range(10):
        (seen, info), terminated = env.reset(options={"deal": deal}), False
        while not terminated:
            action, _ = model.predict(seen, action_masks=info["action_mask"], deterministic=True)
            seen, _, terminated, _, info = env.step(action)
        cards_left += info["cards_left"]

    torch_state, numpy_state = torch.get_rng_state(), np.random.get_state()[1]
    rows = pyragym.evaluate("tripeaks", [f"sb3:{tmp_path}/model.zip", model], 10)["agents"]
    assert [row["cards_left"] for row in rows] == [cards_left / 10] * 2
    assert torch.equal(torch.get_rng_state(), torch_state)
    assert np.array_equal(np.random.get_state()[1], numpy_state)


def test_a_model_without_masks_has_its_illegal_moves_counted(tmp_path):
    PPO("MlpPolicy", gym.make("pyragym/TriPeaks-v0"), seed=0).save(tmp_path / "plain.zip")
    agent = f"sb3:{tmp_path}/plain.zip"
    assert cli_json("eval", "tripeaks", agent, "--deals", 20)["agents"][0]["illegal_moves"] > 10

    assert "made for tripeaks, not pyramid" in cli_error("eval", "pyramid", agent)
    status, _, err = cli("eval", "tripeaks-wrap", agent, "--deals", 5)
    assert status == 0 and err.startswith("notice:") and "wrap=false" in err


def test_the_share_of_turns_left_to_tips_is_reported():
    def half(view, rng):
        return view.moves[0] if rng.random() < 0.75 else None

    result = pyragym.evaluate("tripeaks", [half, lambda view, rng: view.moves[0]], 100)
    assert [row["left_to_tips"] for row in result["agents"]] == [pytest.approx(0.25, abs=0.03), 0]
    assert str(result).count("returned None on 2") == 1
