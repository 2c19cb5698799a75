"""Our PPO computes what Stable-Baselines3's does."""

import numpy as np
import pytest
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.buffers import RolloutBuffer

import pyragym
from pyragym.train.ppo.learner import ppo_loss
from pyragym.train.ppo.policies import masked_choice
from pyragym.train.ppo.rollouts import Steps, estimate_advantages
from pyragym.train.settings import Settings


def test_the_advantages_are_the_same():
    rng, settings = np.random.default_rng(0), Settings(gamma=0.9, gae_lambda=0.8)
    rewards, values = (rng.normal(size=(steps, 5)).astype(np.float32) for steps in (12, 13))
    ended = rng.random((12, 5)) < 0.2
    space = spaces.Discrete(2)
    theirs = RolloutBuffer(12, space, space, gae_lambda=0.8, gamma=0.9, n_envs=5)
    theirs.rewards, theirs.values, theirs.episode_starts[1:] = rewards, values[:-1], ended[:-1]
    theirs.compute_returns_and_advantage(torch.tensor(values[-1]), ended[-1])
    ours = estimate_advantages(rewards[..., None], values, np.zeros((13, 5), int), ended, settings)
    assert ours == pytest.approx(theirs.advantages)


def test_the_gradient_of_the_loss_is_the_same():
    venv = pyragym.make_sb3_vec("tripeaks", 8, reward="shaped")
    sizes = {"n_steps": 32, "batch_size": 256, "n_epochs": 1, "max_grad_norm": np.inf}
    weights = {"ent_coef": 0.3, "vf_coef": 2.0, "clip_range": 0.1}
    model = MaskablePPO("MlpPolicy", venv, learning_rate=0.0, seed=0, **sizes, **weights).learn(1)
    policy, buffer = model.policy, model.rollout_buffer
    policy.action_net.weight.data *= 300  # so that many ratios are clipped
    model.train()
    assert 0.2 < model.logger.name_to_value["train/clip_fraction"] < 1
    theirs = [parameter.grad.clone() for parameter in policy.parameters()]

    columns = buffer.actions.astype(int), buffer.log_probs, buffer.advantages, buffer.returns
    steps = Steps(buffer.observations, buffer.action_masks, *(each.ravel() for each in columns))
    for_policy, for_value = policy.mlp_extractor(torch.tensor(steps.inputs))
    logits, values = policy.action_net(for_policy), policy.value_net(for_value)[:, 0]
    settings = Settings(value_weight=2.0, clip_range=0.1)
    loss, _ = ppo_loss(masked_choice(logits, values, steps.masks), steps, settings, 0.3)
    ours = torch.autograd.grad(loss, list(policy.parameters()))
    assert all(torch.allclose(a, b, atol=1e-5) for a, b in zip(ours, theirs, strict=True))
