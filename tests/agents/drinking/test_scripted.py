import math

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import pyragym
from pyragym.envs.drinking.state import DRUNK, PASSED
from pyragym.eval.matches.play import play_deals
from support.cli import ROOT, cli_json
from support.games import keys, same
from support.tables import act, pass_until, table

THREE = ["775K", "9234", "AAJJ"]


def chances(env, agent):
    views = env.game.views(env.batch.states)
    row = pyragym.make_agent(agent, env.game).decide_afresh(views, keys(1)).probabilities[0]
    assert row.sum() == pytest.approx(1)
    return {name: row[action] for action, name in env.legal_moves().items() if row[action]}


def test_the_four_styles():
    env = table(THREE, "76688Q")
    for style in ("honest", "liar", "caller", "odds"):
        assert chances(env, style) == {"claim 1": 0.5, "claim 2": 0.5}
    act(env, "claim 1")
    assert chances(env, "honest") == chances(env, "liar") == {"drink": 1}
    assert chances(env, "caller") == {"call": 1}
    assert chances(env, "odds")["call"] == pytest.approx(1 / 3)
    act(env, "call")
    assert chances(env, "odds") == chances(env, "tips") == {"show 0": 0.5, "show 1": 0.5}
    assert set(chances(env, "tips:-slots").values()) == {0.25}
    act(env, "show 0")
    assert chances(env, "honest") == chances(env, "caller") == {"pass": 1}
    assert chances(env, "liar") == {"claim 2": 0.5, "claim 0": 0.5}
    q = 1 - math.comb(48, 4) / math.comb(51, 4)
    assert 1 - chances(env, "odds")["pass"] == pytest.approx(q / 4 / ((1 - q) * 3 / 4))


def test_odds_makes_the_balanced_share_of_false_claims_and_calls():
    game = pyragym.make_game("drinking-bluff")
    states = play_deals(game, [pyragym.make_agent("odds", game)] * 4, range(6000), 0).states
    for flips, false, called in ((slice(0, 12), 1 / 4, 1 / 3), (slice(14, 15), 1 / 12, 5 / 11)):
        outcomes, lacked = states["outcomes"][:, flips], states["lacked"][:, flips]
        claims = outcomes > PASSED
        assert lacked[claims].mean() == pytest.approx(false, abs=0.015)
        assert (outcomes[claims] != DRUNK).mean() == pytest.approx(called, abs=0.02)


def test_mixed_keeps_one_secret_style_a_seat_and_game():
    game = pyragym.make_game("drinking-bluff")
    agents = [pyragym.make_agent(name, game) for name in ("mixed", "mixed", "liar", "liar")]
    states = play_deals(game, agents, range(2000), 0).states
    is_liar, is_caller = (
        states["claims"][:, :2] == 15,
        (states["calls"] == states["responses"])[:, :2],
    )
    assert is_liar.mean() == pytest.approx(1 / 4, abs=0.03)
    assert is_caller.mean() == pytest.approx(1 / 4, abs=0.03)
    assert is_liar.all(axis=1).mean() == pytest.approx(1 / 16, abs=0.02)


def test_probe_bluffs_the_seat_that_drank_and_proves_to_the_one_that_called():
    env = table(THREE, "66688K")
    assert chances(env, "tips:probe").get("pass", 0) < chances(env, "odds")["pass"]
    act(env, "claim 1", "drink", "pass", "pass", "claim 2", "call", "show 0")
    pass_until(env, 3)
    assert chances(env, "tips:probe") == {"claim 1": 1}
    pass_until(env, 5)
    assert chances(env, "tips:probe") == {"claim 2": 1}


@pytest.mark.parametrize(("reading", "call"), [("trust", 0), ("suspect", 1)])
def test_watch_trusts_or_suspects_a_clean_record_on_the_top_card(reading, call):
    env = table(THREE, "66688K")
    pass_until(env, 4)
    act(env, "claim 1")
    assert chances(env, f"tips:watch={reading}") == chances(env, "odds")
    act(env, "drink", "pass", "pass", "claim 1")
    assert chances(env, f"tips:watch={reading}").get("call", 0) == call


def test_the_quick_players():
    env = table(["7752", "9934", "AAJJ", "QQTT"], "9A7688", mode="quick")
    act(env, "give 0", "give 3", "give 3", "give 3")
    assert chances(env, "pile-on") == {"give 3": 1}
    assert chances(env, "retaliate") == {"give 1": 1}
    act(env, "give 1")
    assert chances(env, "spread") == {"give 2": 0.5, "give 3": 0.5}


def test_the_readable_table():
    env = table(THREE, "76688Q")
    act(env, "claim 2", "call", "show 1", "claim 2")
    view = env.view()
    assert (view.seat, view.phase, view.claimer, view.row, view.flips_left) == (
        2,
        "respond",
        1,
        1,
        5,
    )
    assert (view.stake, view.doubled_stake, view.can_back_claim) == (1, 2, False)
    assert [card.rank for card in view.hand + view.flips] == [1, 1, 11, 11, 7]
    assert [card.rank for card in view.players[0].shown] == [None, 7, None, None]
    assert (view.players[0].gave_me, view.players[2].calls) == (2, 1)
    assert [(claim.claimer, claim.outcome) for claim in view.claims] == [(0, "proved"), (1, "open")]
    assert [move.kind for move in view.moves] == ["drink", "call"]


def test_a_plain_torch_policy_scores_the_same_in_the_aec_env():
    torch.manual_seed(0)
    game = pyragym.make_game("drinking-bluff", players=3)
    name = f"policy:{ROOT}/examples/policy.py:make_policy"
    policy = pyragym.make_agent(name, game).function

    def first_move(view, _rng):
        return view.moves[0] if view.phase != "claim" else view.moves[-1]

    env, total = pyragym.aec_env(game), 0
    for deal, seat in np.ndindex(8, 3):
        env.reset(options={"deal": deal})
        for agent in env.agent_iter():
            seen, reward, terminated, _, _ = env.last()
            mask, is_ours = seen["action_mask"].astype(bool), agent == f"player_{seat}"
            total += reward * is_ours
            if terminated:
                env.step(None)
            elif is_ours:
                env.step(policy(seen["observation"][None], mask[None]).item())
            else:
                env.step(np.flatnonzero(mask)[-1 if mask[0] else 0])
    (row,) = pyragym.evaluate(game, name, 8, against=first_move)["agents"]
    assert total != 0 and row["mean"] == pytest.approx(total / 24)


@pytest.mark.slow
def test_own_agents_play_in_any_seat_and_an_sb3_model_samples(tmp_path):
    MaskablePPO("MlpPolicy", gym.make("pyragym/PyramidDrinking-v0"), seed=0).save(
        tmp_path / "m.zip"
    )
    own = [
        f"sb3:{tmp_path}/m.zip",
        f"py:{ROOT}/examples/heuristic.py:count_cards",
        f"policy:{ROOT}/examples/policy.py:make_policy",
    ]
    against = [word for name in own for word in ("--against", name)]
    result = cli_json("eval", "drinking-bluff", *own, *against, "--deals", 12)
    assert result["against"] == own
    assert [row["illegal_moves"] for row in result["agents"]] == [0, 0, 0]
    assert 0.3 < result["agents"][0]["call_rates"][0] < 0.7

    env = gym.make("pyragym/PyramidDrinking-v0", opponents=own)
    assert env.reset(seed=0)[1]["action_mask"].any()


@pytest.mark.parametrize("objective", ["net", "sober", "titles"])
@pytest.mark.parametrize(
    ("preset", "names"),
    [
        ("drinking-memory", ["tips", "mixed", "tips", "odds"]),
        ("drinking-quick", ["spread", "pile-on", "retaliate", "spread"]),
    ],
)
def test_a_script_plays_its_own_turns_as_it_does_on_whole_views(preset, names, objective):
    game = pyragym.make_game(preset, objective=objective)
    seats = [pyragym.make_agent(name, game) for name in names]
    own, asked = (play_deals(game, seats, range(200), 0, keep_moves=keep) for keep in (False, True))
    assert np.array_equal(own.payoffs, asked.payoffs)
    assert own.payoffs.any() and same(own.states, asked.states)
