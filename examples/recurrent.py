"""PPO with masks and memory, on TriPeaks, in a loop of its own that `track` follows.

python examples/recurrent.py [UPDATES]

The policy sees only the table. Each update plays a batch of whole games, and learns through them.
"""

import sys

import gymnasium as gym
import torch
from torch import nn

import pyragym

GAMES, MINIBATCH, WIDTH = 512, 32, 64
GAMMA, LAMBDA, CLIP, LEARNING_RATE, ENTROPY = 0.99, 0.8, 0.2, 3e-3, 0.02


class Network(nn.Module):
    def __init__(self, inputs, actions):
        super().__init__()
        self.embed, self.gru = nn.Linear(inputs, WIDTH), nn.GRU(WIDTH, WIDTH)
        self.heads = nn.Linear(WIDTH, actions + 1)

    def forward(self, observations, masks, state=None):
        """All but the state are [step, game, ...]."""
        units = self.embed(observations).relu()
        remembered, state = self.gru(units, state)
        outputs = self.heads(units + remembered)
        logits = outputs[..., 1:].masked_fill(~masks, -1e9)
        return torch.distributions.Categorical(logits=logits), outputs[..., 0], state


class Policy:
    """The network as pyragym takes it, with a row of state for each game."""

    observation = "table"

    def __init__(self, network):
        self.network = network

    def initial_state(self, games):
        return torch.zeros(games, WIDTH)

    @torch.no_grad()
    def __call__(self, observations, masks, state):
        seen = torch.as_tensor(observations)[None], torch.as_tensor(masks)[None]
        choice, _, state = self.network(*seen, state[None])
        return choice.mode[0], state[0]


@torch.no_grad()
def play(envs, network):
    """One game in each env. `in_play` leaves out the steps of any game that follows it."""
    (observations, info), state, steps = envs.reset(), None, []
    in_play = torch.ones(1, GAMES, dtype=torch.bool)
    while in_play.any():
        seen = torch.as_tensor(observations)[None], torch.as_tensor(info["action_mask"] == 1)[None]
        choice, values, state = network(*seen, state)
        actions = choice.sample()
        observations, rewards, ended, _, info = envs.step(actions[0].numpy())
        outcome = values * in_play, torch.as_tensor(rewards).float() * in_play, in_play
        steps.append((*seen, actions, choice.log_prob(actions), *outcome))
        in_play = in_play & ~torch.as_tensor(ended)
    *played, values, rewards, in_play = map(torch.cat, zip(*steps, strict=True))
    advantages, later_value, later = torch.zeros_like(values), 0, 0
    for step in reversed(range(len(values))):
        later = rewards[step] + GAMMA * (later_value + LAMBDA * later) - values[step]
        advantages[step], later_value = later, values[step]
    return *played, advantages, advantages + values, in_play


def ppo_loss(network, observations, masks, actions, old_log_chances, advantages, returns, in_play):
    choice, values, _ = network(observations, masks)
    ratio = (choice.log_prob(actions) - old_log_chances).exp()
    advantages = (advantages - advantages[in_play].mean()) / (advantages[in_play].std() + 1e-8)
    gain = torch.min(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
    return (5 * (values - returns) ** 2 - gain - ENTROPY * choice.entropy())[in_play].mean()


def train(updates, **tracking):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    settings = {"observation": "table", "reward": "shaped", "autoreset_mode": "SameStep"}
    envs = gym.make_vec("pyragym/TriPeaks-v0", GAMES, **settings)
    envs.reset(seed=0)
    network = Network(envs.single_observation_space.shape[0], envs.single_action_space.n)
    optimizer, steps = torch.optim.Adam(network.parameters(), fused=True), 0
    with pyragym.track("tripeaks", algo="recurrent ppo", seed=0, **tracking) as run:
        for update in range(1, updates + 1):
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - (update - 1) / updates)
            batch = play(envs, network)
            for games in torch.randperm(GAMES).split(MINIBATCH):
                loss = ppo_loss(network, *(column[:, games] for column in batch))
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimizer.step()
            steps += batch[-1].sum().item()
            is_due = update * 5 % updates < 5  # five times a run, the last at its end
            run.log(steps, Policy(network) if is_due else None, loss=loss)
    return run


if __name__ == "__main__":
    finished = train(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
    print(f"{finished.result}\n\nThe report is in {finished.folder}")
