"""Models that were trained on something other than the env's plain observation."""

import cloudpickle
import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.wrappers import (
    FlattenObservation,
    FrameStackObservation,
    NormalizeObservation,
    RescaleObservation,
)
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

import pyragym
from pyragym.eval.matches.play import play_deals
from support.cli import cli, cli_error
from support.games import keys

pytestmark = pytest.mark.usefixtures("here")

DEALS = 30
TABLE = pyragym.make_game("tripeaks").encoding("table")


def plain_env(**keywords):
    return gym.make("pyragym/TriPeaks-v0", **keywords)


def trained(env, policy="MlpPolicy"):
    model = MaskablePPO(policy, env, n_steps=128, n_epochs=1, seed=0).learn(128)
    model.save("model.zip")
    return model


def cards_left_in_the_env(model, env, prepare):
    total = 0
    for deal in range(DEALS):
        (seen, info), terminated = env.reset(options={"deal": deal}), False
        while not terminated:
            action, _ = model.predict(
                prepare(seen), action_masks=info["action_mask"], deterministic=True
            )
            seen, _, terminated, _, info = env.step(action)
        total += info["cards_left"]
    return total / DEALS


@pytest.mark.slow
@pytest.mark.parametrize("as_dict", [False, True])
def test_a_normalised_model_is_scored_with_its_statistics(as_dict):
    def make():
        return pyragym.DictObservation(plain_env()) if as_dict else plain_env()

    venv = VecNormalize(DummyVecEnv([make]))
    model = trained(venv, "MultiInputPolicy" if as_dict else "MlpPolicy")
    venv.save("statistics.pkl")
    expected = cards_left_in_the_env(model, make(), venv.normalize_obs)
    assert expected != cards_left_in_the_env(model, make(), lambda raw: raw)

    saved = pyragym.make_agent("sb3:model.zip:statistics.pkl", "tripeaks")
    in_a_worker = cloudpickle.loads(cloudpickle.dumps(saved))
    rows = pyragym.evaluate("tripeaks", [model, saved, in_a_worker], DEALS)["agents"]
    assert [row["cards_left"] for row in rows] == [expected] * 3


def test_a_normalised_model_is_refused_without_its_own_statistics():
    trained(VecNormalize(pyragym.make_sb3_vec("tripeaks")))
    assert "sb3:FILE.zip:STATISTICS.pkl" in cli_error("eval", "tripeaks", "sb3:model.zip")
    for model in (MaskablePPO.load("model.zip"), MaskablePPO.load("model.zip", env=plain_env())):
        with pytest.raises(pyragym.UserError, match="VecNormalize"):
            pyragym.make_agent(model, "tripeaks")

    VecNormalize(pyragym.make_sb3_vec("pyramid")).save("other.pkl")
    for file in ("other.pkl", "model.zip"):
        line = cli_error("eval", "tripeaks", f"sb3:model.zip:{file}")
        assert f"{file} does not load as this model's VecNormalize statistics" in line


@pytest.mark.parametrize(
    "make",
    [
        lambda: NormalizeObservation(plain_env()),
        lambda: NormalizeObservation(plain_env(observation="moves")),
        lambda: RescaleObservation(plain_env(), np.float32(0), np.float32(5)),
    ],
)
def test_gymnasiums_own_scaling_is_noticed_by_its_space(make):
    model = MaskablePPO("MlpPolicy", make())
    with pytest.raises(pyragym.UserError, match="scaled observations"):
        pyragym.make_agent(model, "tripeaks")


class OwnPolicy(ActorCriticPolicy):
    pass


@pytest.mark.parametrize(
    "make",
    [
        lambda: PPO(OwnPolicy, plain_env()),
        lambda: QRDQN("MlpPolicy", plain_env(), buffer_size=1, policy_kwargs={"n_quantiles": 2}),
        lambda: MaskablePPO(
            "MultiInputPolicy", pyragym.DictObservation(plain_env(), "obs", "mask")
        ),
        lambda: MaskablePPO("MlpPolicy", pyragym.make_sb3_vec("tripeaks", observation="compact")),
    ],
)
def test_an_ordinary_saved_model_chooses_as_it_does_in_its_env(make):
    model = make()
    model.save("model.zip")
    agent, venv = pyragym.make_agent("sb3:model.zip", "tripeaks"), model.get_env()
    for _ in range(5):
        seen, (view,) = venv.reset(), venv.env_method("view")
        masks = np.array(venv.env_method("action_masks"))
        masking = {"action_masks": masks} if isinstance(model, MaskablePPO) else {}
        expected = model.predict(seen, deterministic=True, **masking)[0]
        assert agent.act(view.repeated(1), keys(1)) == expected


@pytest.mark.parametrize("observation", ["float", "moves"])
@pytest.mark.parametrize(
    ("kind", "keywords", "status"),
    [
        (DQN, None, 0),
        (DQN, {}, 2),
        (DQN, {"norm_obs": False}, 0),
        (PPO, {"norm_obs": False}, 0),
    ],
)
def test_only_scaled_observations_need_statistics(kind, keywords, status, observation):
    venv = pyragym.make_sb3_vec("tripeaks", 2, seed=0, observation=observation)
    venv = venv if keywords is None else VecNormalize(venv, **keywords)
    small = {"buffer_size": 100} if kind is DQN else {"n_steps": 32, "n_epochs": 1}
    kind("MlpPolicy", venv, seed=0, **small).learn(50).save("model.zip")
    assert cli("eval", "tripeaks", "sb3:model.zip", "--deals", 2).status == status


def one(wrap=lambda env: env):
    return DummyVecEnv([lambda: wrap(plain_env(observation="table"))])


def stacked(**keywords):
    return lambda env: FrameStackObservation(env, 3, **keywords)


def flat_stack(env):
    return FlattenObservation(FrameStackObservation(env, 3))


def play_in_its_env(model, venv):
    """The actions of each of the first test deals."""
    games = []
    for deal in range(DEALS):
        venv.set_options({"deal": deal})
        seen, state, ended = venv.reset(), None, [False]
        games.append([])
        while not ended[0]:
            masks = np.array(venv.env_method("action_masks"))
            masking = {"action_masks": masks} if isinstance(model, MaskablePPO) else {}
            action, state = model.predict(seen, state, deterministic=True, **masking)
            seen, _, ended, _ = venv.step(action)
            games[-1].append(action.item())
    return games


def play_as_an_agent(agent):
    game = pyragym.make_game("tripeaks")
    log = play_deals(game, [pyragym.make_agent(agent, game)], range(DEALS), 0, keep_moves=True).log
    return [moves.tolist() for moves in np.split(log.moves, log.starts[1:-1])]


STACKS = {
    "VecFrameStack": lambda: VecFrameStack(one(), 3),
    "FrameStackObservation": lambda: one(stacked()),
    "a dict": lambda: VecFrameStack(one(pyragym.DictObservation), 2),
    "compact": lambda: VecFrameStack(pyragym.make_sb3_vec("tripeaks", observation="compact"), 4),
    "scaled, then stacked": lambda: VecFrameStack(VecNormalize(one()), 3),
    "stacked, then scaled": lambda: VecNormalize(VecFrameStack(one(), 3)),
    "live: padded with zeros": lambda: one(stacked(padding_type="zero")),
    "live: flattened": lambda: one(flat_stack),
}


@pytest.mark.parametrize("kind", STACKS)
def test_a_model_of_stacked_frames_plays_as_in_its_env(kind):
    venv, saved = STACKS[kind](), "sb3:model.zip"
    model = trained(venv, "MultiInputPolicy" if kind == "a dict" else "MlpPolicy")
    if statistics := model.get_vec_normalize_env():
        statistics.training, saved = False, f"{saved}:statistics.pkl"
        statistics.save("statistics.pkl")
    expected = play_in_its_env(model, venv)
    assert play_as_an_agent(model) == expected
    # A file does not say how its frames were padded, so it gets each library's usual way.
    assert (play_as_an_agent(saved) == expected) != kind.startswith("live")


class FitsOrDraws(RecurrentActorCriticPolicy):
    """RecurrentPPO takes no mask. This reads one from the table, so that its games are long."""

    def get_distribution(self, obs, lstm_states, episode_starts):
        distribution, states = super().get_distribution(obs, lstm_states, episode_starts)
        table = TABLE.split(obs[:, -TABLE.size :])
        is_legal = torch.hstack([table["fits"], table["stock_size"]]) > 0
        logits = distribution.distribution.logits.masked_fill(~is_legal, -1e9)
        return distribution.proba_distribution(logits), states


@pytest.mark.parametrize("frames", [1, 2])
def test_recurrent_ppo_plays_as_in_its_env(frames):
    venv, sizes = VecFrameStack(one(), frames), {"lstm_hidden_size": 16, "n_lstm_layers": 2}
    model = RecurrentPPO(FitsOrDraws, venv, seed=0, policy_kwargs=sizes)
    model.save("model.zip")
    expected = play_in_its_env(model, venv)
    assert play_as_an_agent(model) == play_as_an_agent("sb3:model.zip") == expected
    assert min(map(len, expected)) >= 23

    remembering = model.predict
    model.predict = lambda seen, _state, **keywords: remembering(seen, None, **keywords)
    assert play_in_its_env(model, venv) != expected


def test_at_a_table_recurrent_ppo_gives_the_probabilities_that_it_has_in_its_env():
    env = pyragym.make_env("drinking-bluff", observation="compact").unwrapped
    model = RecurrentPPO("MlpLstmPolicy", env, seed=0, policy_kwargs={"lstm_hidden_size": 8})
    agent, (seen, info) = pyragym.make_agent(model, env.game), env.reset(seed=0)
    memory, state = agent.initial_memory(1), (torch.zeros(1, 1, 8),) * 2
    for _ in range(10):
        own, state = model.policy.get_distribution(torch.tensor(seen[None]), state, torch.zeros(1))
        expected = own.distribution.probs[0].detach().numpy() * info["action_mask"]
        (found,), _, memory = agent.decide(env.view().repeated(1), keys(1), memory)
        assert found == pytest.approx(expected / expected.sum(), abs=1e-6)
        seen, *_, info = env.step(found.argmax())
