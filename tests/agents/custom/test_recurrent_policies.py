"""A policy with an `initial_state` gets its own state back, wherever it plays."""

import numpy as np
import pytest
import torch

import pyragym
from pyragym.agents import BatchPolicy
from pyragym.envs.notation.replays import Replay
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.eval.matches import play
from pyragym.session.session import Session
from support import remembering
from support.cli import cli_json
from support.remembering import TakesTurns, TakesTurnsAsAHeuristic, TakesTurnsInTorch
from support.runs import TINY_PPO

BY_NAME = f"policy:{remembering.__file__}:TakesTurns"


def payoffs(game, agent, deals=30, **keywords):
    (row,) = pyragym.evaluate(game, agent, deals, **keywords)["agents"]
    return row["mean"], row.get("cards_left"), row["illegal_moves"]


def test_it_scores_what_it_scores_in_the_env():
    env, policy, left = pyragym.make_env("tripeaks"), TakesTurns(), []
    for deal in range(30):
        (seen, info), state, over = env.reset(options={"deal": deal}), np.zeros(1, int), False
        while not over:
            (action,), state = policy(seen[None], info["action_mask"][None], state)
            seen, _, over, _, info = env.step(action)
        left.append(info["cards_left"])
    assert payoffs("tripeaks", policy)[1] == np.mean(left)


@pytest.mark.parametrize("game", ["pyramid-microsoft", "drinking-bluff"])
def test_every_form_plays_alike_in_any_batches(game, monkeypatch):
    expected = payoffs(game, TakesTurnsAsAHeuristic)
    monkeypatch.setattr(play, "CHUNK", 7)
    for agent in (TakesTurns(), BatchPolicy(TakesTurnsInTorch(), game), BY_NAME, TakesTurns):
        assert payoffs(game, agent, workers=2) == expected


def test_one_policy_in_several_seats_has_a_state_for_each():
    expected = payoffs("drinking-bluff", "tips", against=TakesTurnsAsAHeuristic)
    assert payoffs("drinking-bluff", "tips", against=BY_NAME) == expected


def test_a_snapshot_restores_an_opponents_state():
    def observations_of_steps(env):
        return [env.step(env.action_masks().argmax())[0].tolist() for _ in range(10)]

    envs = [
        pyragym.make_env("drinking-bluff", opponents=agent, seat=0).unwrapped
        for agent in (TakesTurnsInTorch(), TakesTurnsAsAHeuristic)
    ]
    for env in envs:
        env.reset(seed=0), observations_of_steps(env)
    snapshot, expected = envs[0].get_state(), observations_of_steps(envs[1])
    for _ in range(2):
        assert observations_of_steps(envs[0]) == expected
        envs[0].set_state(snapshot)


def test_track_validates_and_tests_it(here):
    with pyragym.track("tripeaks", deals=30, validation_deals=30, report=False) as run:
        run.log(1, TakesTurns())
    assert run.result["agents"][-1]["cards_left"] == payoffs("tripeaks", TakesTurns())[1]


@pytest.mark.slow
def test_a_best_response_is_trained_and_tested_against_it_with_its_state(here):
    heuristic = f"py:{remembering.__file__}:TakesTurnsAsAHeuristic"
    found = [
        cli_json("exploit", "drinking-bluff", agent, *TINY_PPO, "--search-deals", 0)
        for agent in (BY_NAME, heuristic)
    ]
    assert found[0]["gain"] == found[1]["gain"] != 0


def test_a_playout_begins_with_a_new_state():
    env = pyragym.make_env("drinking-bluff").unwrapped
    env.reset(seed=0)
    world = env.view().sample(0)
    agents = [pyragym.make_agent(a, env.game) for a in (TakesTurns(), TakesTurnsAsAHeuristic)]
    first, again, expected = (world.playout(agents[index], 0) for index in (0, 0, 1))
    assert np.array_equal(first, expected) and np.array_equal(again, expected) and any(first)


def test_exact_exploit_follows_its_state_down_the_tree():
    game = pyragym.make_game("drinking-small")
    agent = pyragym.make_agent(TakesTurns(), game)
    played = play.play_deals(game, [agent, agent], range(20_000), 0).payoffs
    error = played.std() / np.sqrt(len(played))
    assert exploitability(game, agent).values == pytest.approx(played.mean(axis=0), abs=4 * error)


class Tally(TakesTurns):
    def __call__(self, observations, masks, turns):
        self.turns = turns.item() + 1
        return super().__call__(observations, masks, turns)


def test_at_a_table_with_people_it_sees_each_of_its_turns_even_in_a_game_that_is_taken_up(here):
    game, policy = pyragym.make_game("drinking-bluff", players=2), Tally()
    replay = Replay(game, 0, ("Ann", "tally"), (), people=(0,))
    while replay.states()[-1]["legal"]:
        session = Session(replay, {1: pyragym.make_agent(policy, game)}, seed=0)
        session.begin(replay)
        session.play_other_turns()
        if not session.is_over:
            session.play(game.masks(session.view()).argmax())
        replay = session.replay
    assert policy.turns == sum(state["seat"].item() for state in replay.states()[:-1]) > 10


def test_act_has_no_state_to_give_it():
    agent = pyragym.make_agent(TakesTurns(), "tripeaks")
    with pytest.raises(pyragym.UserError, match="act has no memory"):
        agent.act(agent.game.views(agent.game.deal([0])), np.zeros(1, np.uint64))


@pytest.mark.parametrize(
    ("initial", "answer", "message"),
    [
        (lambda n: np.zeros((n, 4)), lambda a, s: (a, s[:, :3]), r"shape \(5, 3\).*\(5, 4\)"),
        (lambda n: np.zeros((n, 4)), lambda a, s: (a, s[:1]), r"shape \(1, 4\)"),
        (lambda n: np.zeros(n), lambda a, s: (a, (s, s)), "and its initial_state has"),
        (lambda n: np.zeros(n), lambda a, s: (a, None), "a state of object"),
        (lambda n: np.zeros(n, int), lambda a, s: (a, s + 0.5), "a state of float64"),
        (lambda n: torch.zeros(n), lambda a, s: (a, s / 0), "a state with NaN"),
        (lambda n: np.full(n, np.nan), None, "a state with NaN"),
        (lambda n: np.zeros(n), lambda a, s: a, r"must return \(answer, state\)"),
        (lambda n: torch.zeros(2, n, 8), None, r"a row for each game.*\(2, 7, 8\)"),
        (lambda n: {"h": np.zeros(n)}, None, "must return an array of numbers"),
    ],
)
def test_a_bad_state_is_an_error_that_names_the_policy(initial, answer, message):
    def policy(observations, masks, state):
        return answer(masks.argmax(axis=1), state)

    policy.initial_state = initial
    with pytest.raises(pyragym.UserError, match=f"my-gru.*{message}"):
        pyragym.evaluate("tripeaks", BatchPolicy(policy, "tripeaks", "my-gru"), 5)
