"""Models that were trained on something other than the env's plain observation."""

import cloudpickle
import gymnasium as gym
import numpy as np
import pytest
from gymnasium.wrappers import NormalizeObservation, RescaleObservation
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

import pyragym
from support.cli import cli, cli_error
from support.games import keys

pytestmark = pytest.mark.usefixtures("here")

DEALS = 30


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


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: RecurrentPPO("MlpLstmPolicy", plain_env()), "is recurrent"),
        (lambda: PPO("MlpPolicy", VecFrameStack(DummyVecEnv([plain_env]), 3)), "3 stacked frames"),
        (
            lambda: PPO("MlpPolicy", gym.wrappers.FrameStackObservation(plain_env(), 2)),
            "2 stacked frames",
        ),
    ],
)
def test_a_model_that_needs_memory_is_refused_by_name(make, message):
    model = make()
    model.save("model.zip")
    assert message in cli_error("eval", "tripeaks", "sb3:model.zip")
    with pytest.raises(pyragym.UserError, match=message):
        pyragym.make_agent(model, "tripeaks")
