import json

import numpy as np
import pytest

import pyragym
from pyragym.eval.matches import play
from pyragym.seeds import SUITES


def untimed(result):
    return [{k: v for k, v in row.items() if k != "seconds_per_game"} for row in result["agents"]]


def first_move(view, _rng):
    return view.moves[0]


@pytest.mark.parametrize("suite", ["test", "validation"])
def test_the_figures_are_those_of_playing_the_env(suite):
    env, endings = pyragym.make_env("tripeaks-wrap"), []
    for deal in SUITES[suite][:60]:
        (_, info), terminated = env.reset(options={"deal": deal}), False
        while not terminated:
            _, _, terminated, _, info = env.step(info["action_mask"].argmax())
        endings.append([info["is_success"], info["cards_left"], info["longest_run"]])
    (row,) = pyragym.evaluate("tripeaks-wrap", first_move, 60, suite=suite)["agents"]
    assert [row["mean"], row["cards_left"], row["longest_run"]] == list(np.mean(endings, axis=0))
    assert row["agent"] == "first_move"


def test_results_depend_on_the_seed_alone(monkeypatch):
    def run(**keywords):
        return untimed(pyragym.evaluate("tripeaks", ["greedy", "tips"], 1000, **keywords))

    expected = run(workers=1)
    monkeypatch.setattr(play, "CHUNK", 77)
    assert run(workers=3) == expected
    assert run(workers=1, seed=1) != expected


def test_differences_are_paired_and_from_the_baseline():
    result = pyragym.evaluate("tripeaks", ["greedy", "tips:spare=second"], 3000)
    greedy, twin = result["agents"]
    assert result["baseline"]["agent"] == "tips"
    assert greedy["difference"] == pytest.approx(greedy["mean"] - result["baseline"]["mean"])
    assert greedy["difference_high"] < 0 and not greedy["within_noise"]
    # Nearly the same player: unpaired, its interval would be wider than that of its own rate.
    assert twin["difference_high"] - twin["difference_low"] < (twin["high"] - twin["low"]) / 2
    assert "greedy is worse than tips" in str(result)
    assert json.loads(json.dumps(result)) == result


def test_a_difference_within_noise_is_called_so():
    result = pyragym.evaluate("pyramid", ["tips"], 100, baseline="greedy")
    assert "tips and greedy cannot be told apart: the difference is within noise" in str(result)


def test_a_name_stays_text():
    agent = pyragym.make_agent("greedy", "tripeaks")
    agent.name = "\x1b[2J[bold]x\n"
    text = str(pyragym.evaluate("tripeaks", agent, 10))
    assert "\x1b" not in text and r"\x1b[2J[bold]x\n" in text
