"""RLlib's PPO with action masks, on TriPeaks: python examples/rllib_ppo.py [ITERATIONS].

The extra ray[rllib] asks for an older Gymnasium than pyragym needs. Install its parts instead:
pip install "ray[tune]" dm-tree lz4 ormsgpack
"""

import sys

import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.tune.registry import register_env
from torch import nn

import pyragym


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        inputs = self.observation_space["observation"].shape[0]
        self.body = nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU())
        self.policy, self.value = nn.Linear(64, self.action_space.n), nn.Linear(64, 1)

    def logits(self, observations, masks):
        # A finite number, since a finished game has no legal action, and RLlib asks about it too.
        return self.policy(self.body(observations)).masked_fill(masks == 0, -1e9)

    def _forward(self, batch, **kwargs):
        seen = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: self.logits(seen["observation"], seen["action_mask"])}

    def compute_values(self, batch, embeddings=None):
        return self.value(self.body(batch[Columns.OBS]["observation"]))[:, 0]


def train(iterations, game="tripeaks", **keywords):
    """Returns a policy that pyragym can score. The keywords are the env's."""
    register_env(game, lambda config: pyragym.DictObservation(pyragym.make_env(game, **config)))
    algorithm = (
        PPOConfig()
        .environment(game, env_config=keywords)
        .env_runners(num_env_runners=0, num_envs_per_env_runner=32)
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule))
        .training(train_batch_size_per_learner=2048, minibatch_size=256, num_epochs=2, lr=2e-3)
        .training(lambda_=0.7, use_kl_loss=False)
        .debugging(seed=0)
        .build_algo()
    )
    for _ in range(iterations):
        algorithm.train()
    module = algorithm.get_module()
    algorithm.stop()

    @torch.no_grad()
    def policy(observations, masks):
        return module.logits(torch.as_tensor(observations), torch.as_tensor(masks)).softmax(1)

    return pyragym.agents.BatchPolicy(policy, game, "rllib")


if __name__ == "__main__":
    agent = train(int(sys.argv[1]) if len(sys.argv) > 1 else 50, reward="shaped")
    print(pyragym.evaluate("tripeaks", ["random", agent], deals=10_000))
