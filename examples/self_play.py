"""Self-play PPO on the drinking game, with one network in every seat.

python examples/self_play.py [STEPS]
"""

import sys

import torch
from torch import nn
from torch.distributions import Categorical

import pyragym

GAME, TABLES, ROLLOUT, BATCH = "drinking-bluff", 256, 128, 1024
GAMMA, LAMBDA, CLIP, LEARNING_RATE = 0.98, 0.7, 0.2, 2e-3
ENTROPY, VALUE_WEIGHT = 0.1, 0.02


def advantages_by_seat(seats, values, rewards, ended):
    """GAE along each seat's own decisions. Also returns which steps have one.

    The arguments are [step, table], and `rewards` [step, table, seat]. A seat's reward for a
    decision is all that it gets until its next one, on other seats' moves too. Its last decision
    in the rollout has no known outcome, unless the game ended, and serves only for its value.
    """
    tables = torch.arange(seats.shape[1])
    advantages, is_known = torch.zeros_like(values), torch.zeros_like(ended)
    reward, next_value, next_advantage = torch.zeros(3, *rewards.shape[1:])
    has_next = torch.zeros(rewards.shape[1:], dtype=torch.bool)
    for step in reversed(range(len(seats))):
        over, own = ended[step], (tables, seats[step])
        reward[over] = next_value[over] = next_advantage[over] = 0  # those were the next game's
        has_next[over] = True
        reward += rewards[step]
        error = reward[own] + GAMMA * next_value[own] - values[step]
        is_known[step] = has_next[own]
        advantages[step] = (error + GAMMA * LAMBDA * next_advantage[own]) * is_known[step]
        reward[own], has_next[own] = 0, True
        next_value[own], next_advantage[own] = values[step], advantages[step]
    return advantages, is_known


def judge(network, observations, masks):
    outputs = network(torch.as_tensor(observations))
    logits = outputs[:, 1:].masked_fill(torch.as_tensor(masks) == 0, -1e9)
    return Categorical(logits=logits, validate_args=False), outputs[:, 0]


@torch.no_grad()
def collect(network, tables, observations, info):
    steps = []
    for _ in range(ROLLOUT):
        policy, values = judge(network, observations, info["action_mask"])
        actions = policy.sample()
        step = observations, info["action_mask"], actions, policy.log_prob(actions), info["seat"]
        observations, rewards, ended, _, info = tables.step(actions.numpy())
        steps.append(map(torch.as_tensor, (*step, values, rewards.astype("float32"), ended)))
    *choices, seats, values, rewards, ended = map(torch.stack, zip(*steps, strict=True))
    advantages, is_known = advantages_by_seat(seats, values, rewards, ended)
    rollout = [part[is_known] for part in (*choices, advantages, advantages + values)]
    return rollout, observations, info


def ppo_losses(network, observations, masks, actions, old_log_probs, advantages, returns):
    policy, values = judge(network, observations, masks)
    ratios = (policy.log_prob(actions) - old_log_probs).exp()
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    gains = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
    return -gains.mean(), (values - returns).square().mean(), policy.entropy().mean()


def train(steps, **tracking):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    tables = pyragym.make_tables(GAME, TABLES)
    inputs, actions = tables.single_observation_space.shape[0], tables.single_action_space.n
    layers = nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU()
    network = nn.Sequential(*layers, nn.Linear(64, 1 + actions))  # a value, and the logits
    optimizer = torch.optim.Adam(network.parameters(), fused=True)

    def policy(observations, masks):
        return judge(network, observations, masks)[0].probs  # to be sampled, or it cannot bluff

    observations, info = tables.reset(seed=0)
    updates = max(steps // (TABLES * ROLLOUT), 1)
    with pyragym.track(GAME, algo="self-play ppo", seed=0, **tracking) as run:
        for update in range(1, updates + 1):
            rollout, observations, info = collect(network, tables, observations, info)
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - (update - 1) / updates)
            count = len(rollout[0])
            for rows in torch.randperm(count).tensor_split(count // BATCH):
                loss, value_loss, entropy = ppo_losses(network, *(part[rows] for part in rollout))
                optimizer.zero_grad()
                (loss + VALUE_WEIGHT * value_loss - ENTROPY * entropy).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimizer.step()
            is_due = update * 3 % updates < 3  # three times a run, the last at its end
            metrics = {"policy_loss": loss, "value_loss": value_loss, "entropy": entropy}
            run.log(update * TABLES * ROLLOUT, policy if is_due else None, **metrics)
    return run


if __name__ == "__main__":
    finished = train(int(sys.argv[1]) if len(sys.argv) > 1 else 12_000_000)
    print(f"{finished.result}\n\nThe report is in {finished.folder}")
