"""The real Tianshou and TorchRL, which `make test-libraries` installs."""

import gymnasium as gym
import pytest
import torch

import pyragym

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize("game", ["tripeaks", "drinking-bluff"])
def test_tianshous_dqn_trains_and_heeds_the_mask(game):
    from tianshou.algorithm.modelfree.dqn import DQN, DiscreteQLearningPolicy
    from tianshou.algorithm.optim import AdamOptimizerFactory
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv
    from tianshou.trainer import OffPolicyTrainerParams
    from tianshou.utils.net.common import Net

    def make():
        env = pyragym.make_env(game, illegal_action="raise")
        return pyragym.DictObservation(env, observation_key="obs", mask_key="mask")

    torch.manual_seed(0)
    spaces, actions = make().observation_space, make().action_space
    network = Net(state_shape=spaces["obs"].shape, action_shape=actions.n, hidden_sizes=[16])
    before = [parameter.clone() for parameter in network.parameters()]
    policy = DiscreteQLearningPolicy(model=network, action_space=actions, eps_training=0.3)
    dqn = DQN(policy=policy, optim=AdamOptimizerFactory(), target_update_freq=10)
    buffer = VectorReplayBuffer(2000, 4)
    collector = Collector(dqn, DummyVectorEnv([make] * 4), buffer, exploration_noise=True)
    dqn.run_training(
        OffPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=600,
            collection_step_num_env_steps=20,
            update_step_num_gradient_steps_per_sample=0.1,
            batch_size=32,
            verbose=False,
            show_progress=False,
        )
    )
    assert buffer.terminated.any() and len(buffer) == 600
    assert not any(map(torch.equal, before, network.parameters()))


@pytest.mark.parametrize("env_id", pyragym.ENV_IDS.values())
def test_torchrl_makes_every_env_by_its_id(env_id):
    from torchrl.envs import GymEnv, check_env_specs

    env = GymEnv(env_id)
    check_env_specs(env)
    assert env.rollout(5)["observation"].shape[1:] == gym.make(env_id).observation_space.shape


def test_torchrl_plays_whole_games_by_the_mask():
    from torchrl.envs import ActionMask, DTypeCastTransform, GymWrapper

    env = pyragym.DictObservation(pyragym.make_env("tripeaks", illegal_action="raise"))
    env = GymWrapper(env, categorical_action_encoding=True)
    env = env.append_transform(DTypeCastTransform(torch.int8, torch.bool, ["action_mask"]))
    env = env.append_transform(ActionMask())
    env.set_seed(0)
    game = env.rollout(100)  # at random, so one action beside the mask would raise
    assert game["next", "terminated"][-1] and len(game) >= 23
