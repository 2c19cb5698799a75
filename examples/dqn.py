"""Double DQN with action masks, on TriPeaks, in a loop of its own that `pyragym.track` follows.

python examples/dqn.py [STEPS]
"""

import copy
import sys

import gymnasium as gym
import torch
from torch import nn

import pyragym

ENVS, BATCH, REPLAY = 256, 256, 256 * 400
GAMMA, LEARNING_RATE, TARGET_RATE, LEAST_EPSILON = 0.97, 1e-3, 0.02, 0.03


def best_legal(scores, masks):
    return scores.masked_fill(~masks, -torch.inf).argmax(1)


def td_loss(online, target, observations, actions, rewards, ended, following, following_masks):
    with torch.no_grad():
        # The mask matters here too: the value of an illegal action is never trained.
        chosen = best_legal(online(following), following_masks)
        future = target(following).gather(1, chosen[:, None])[:, 0]
    values = online(observations).gather(1, actions[:, None])[:, 0]
    return nn.functional.mse_loss(values, rewards + GAMMA * future * ~ended)


def train(steps, **tracking):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    envs = gym.make_vec("pyragym/TriPeaks-v0", ENVS, reward="shaped", autoreset_mode="SameStep")
    inputs, outputs = envs.single_observation_space.shape[0], envs.single_action_space.n
    layers = nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU()
    online = nn.Sequential(*layers, nn.Linear(64, outputs))
    target = copy.deepcopy(online).requires_grad_(False)
    optimizer = torch.optim.Adam(online.parameters(), fused=True)

    @torch.no_grad()
    def policy(observations, masks):
        return best_legal(online(torch.as_tensor(observations)), torch.as_tensor(masks))

    observations, info = envs.reset(seed=0)
    masks, replay, updates = info["action_mask"] == 1, None, max(steps // ENVS, 1)
    with pyragym.track("tripeaks", algo="dqn", seed=0, **tracking) as run:
        for update in range(1, updates + 1):
            epsilon = max(1 - 10 * update / updates, LEAST_EPSILON)
            at_random = best_legal(torch.rand(masks.shape), torch.as_tensor(masks))
            actions = at_random.where(torch.rand(ENVS) < epsilon, policy(observations, masks))
            following, rewards, ended, _, info = envs.step(actions.numpy())
            masks = info["action_mask"] == 1

            step = observations, actions, rewards.astype("float32"), ended, following, masks
            step = [torch.as_tensor(part) for part in step]
            replay = replay or [part.new_empty(REPLAY, *part.shape[1:]) for part in step]
            start = (update - 1) * ENVS % REPLAY
            for column, part in zip(replay, step, strict=True):
                column[start : start + ENVS] = part
            observations = following

            rows = torch.randint(min(update * ENVS, REPLAY), (BATCH,))
            loss = td_loss(online, target, *(column[rows] for column in replay))
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            for slow, fast in zip(target.parameters(), online.parameters(), strict=True):
                slow.lerp_(fast.detach(), TARGET_RATE)

            if update * 5 % updates < 5:  # five times a run, the last at its end
                run.log(update * ENVS, policy, loss=loss, epsilon=epsilon)
            elif update % 100 == 0:
                run.log(update * ENVS, loss=loss, epsilon=epsilon)
    return run


if __name__ == "__main__":
    finished = train(int(sys.argv[1]) if len(sys.argv) > 1 else 8_000_000)
    print(f"{finished.result}\n\nThe report is in {finished.folder}")
