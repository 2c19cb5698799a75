"""Models that were trained on something other than the env's plain observation."""

import cloudpickle
import gymnasium as gym
import pytest
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

import pyragym
from support.cli import cli, cli_error

pytestmark = pytest.mark.usefixtures("here")

DEALS = 30


def plain_env():
    return gym.make("pyragym/TriPeaks-v0")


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


def test_gymnasiums_own_normalising_is_noticed_too():
    model = trained(gym.wrappers.NormalizeObservation(plain_env()))
    with pytest.raises(pyragym.UserError, match="scaled observations"):
        pyragym.make_agent(model, "tripeaks")


@pytest.mark.parametrize(
    ("kind", "keywords", "status"),
    [
        (DQN, None, 0),
        (DQN, {}, 2),
        (DQN, {"norm_obs": False}, 0),
        (PPO, {"norm_obs": False}, 0),
    ],
)
def test_only_scaled_observations_need_statistics(kind, keywords, status):
    venv = pyragym.make_sb3_vec("tripeaks", 2, seed=0)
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
