import pytest

import pyragym
from support.cli import cli, cli_error, cli_json


def test_the_effects_are_paired_differences_with_wider_intervals():
    study = cli_json("tips", "tripeaks", "--deals", 1500)
    tips = {tip["tip"]: tip for tip in study["tips"]}
    assert (list(tips), study["comparisons"]) == (["uncover", "long-run", "no-rush", "spare"], 9)
    assert tips["no-rush"]["alone"]["verdict"] == "helps"
    assert [reading["agent"] for reading in tips["spare"]["readings"]] == ["tips:spare=second"]

    effect = tips["uncover"]["alone"]
    (plain,) = pyragym.evaluate("tripeaks", effect["agent"], 1500, baseline="greedy")["agents"]
    assert effect["difference"] == plain["difference"]
    widening = (effect["high"] - effect["low"]) / (
        plain["difference_high"] - plain["difference_low"]
    )
    assert widening == pytest.approx(2.773 / 1.960, abs=0.001)


@pytest.mark.parametrize("game", ["pyramid", "tripeaks"])
def test_each_example_is_a_real_position_of_bests_own_game(game):
    best = pyragym.make_agent("best", game)
    env = pyragym.make_env(game).unwrapped
    for tip in pyragym.study_tips(game, 100)["tips"]:
        assert tip["applies"] > 0 and 0 < tip["followed"] < 1
        example = tip["example"]
        env.reset(options={"deal": example["deal"]})
        for _ in range(example["move"]):
            position, legal = env.describe(), env.legal_moves()
            action = best.scores(env.game.views(env.batch.states))[0].argmax()
            env.step(action)
        assert (position, legal[action]) == (example["position"], example["expert_plays"])
        assert example["tip_plays"] in set(legal.values()) - {example["expert_plays"]}


def test_the_bluffing_tips():
    status, out, _ = cli("tips", "drinking-bluff", "--deals", 100)
    rows = {line.split()[0]: line for line in out.splitlines()[3:7]}
    assert status == 0 and "against mixed" in out
    assert list(rows) == ["probe", "slots", "watch", "watch=suspect"]
    assert rows["probe"].count("helps") == 2
    assert "quick mode" in cli_error("tips", "drinking-quick")
