"""Expert iteration on Golf: a network learns from a search that it guides itself.

python examples/expert_iteration.py [ROUNDS]

In each round the search values the moves of many games, and plays the best. The network sees only
the env's observation, and learns to predict those values and choices (Anthony et al., 2017).
"""

import collections
import json
import sys

import gymnasium as gym
import torch
from torch import nn
from torch.nn import functional

import pyragym

ROWS, PILES, RANKS, WIDTH = 5, 7, 13, 32
GAMES, NODES, KEPT_ROUNDS, UPDATES, BATCH = 512, 8, 200, 6, 256
LEARNING_RATE, TEMPERATURE, POLICY_WEIGHT = 3e-3, 0.1, 0.1
ONE_HOT = torch.eye(1 + RANKS)[:, 1:]  # by rank; an empty slot has 0, and gets a row of zeros


class Network(nn.Module):
    """A graph network: each rank hears from its neighbours, and from cards that touch its own."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Linear(ROWS + 3, WIDTH)
        self.layers = nn.ModuleList(nn.Linear(4 * WIDTH, WIDTH) for _ in range(3))
        self.value_and_draw = nn.Sequential(nn.Linear(WIDTH, 64), nn.ReLU(), nn.Linear(64, 2))
        self.play = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, observations, masks=None):
        """The logit of winning and, given the masks, the logit of each action."""
        layout, top, stock, unseen = observations.long().split([ROWS * PILES, 1, 1, RANKS], 1)
        cards, is_there = ONE_HOT[layout], (layout > 0).view(-1, ROWS, PILES)
        depths = (is_there.sum(1, keepdim=True) - is_there.cumsum(1)).flatten(1)
        by_depth = cards.mT @ torch.eye(ROWS)[depths]
        others = torch.stack([2 * ONE_HOT[top[:, 0]], unseen / 2, stock.expand_as(unseen) / 8], 2)
        ranks = self.embed(torch.cat([by_depth, others], 2)).relu()
        lies_on = cards[:, PILES:].mT @ cards[:, :-PILES]
        for layer in self.layers:
            padded = functional.pad(ranks, (0, 0, 1, 1))
            heard = padded[:, :-2] + padded[:, 2:], lies_on @ ranks, lies_on.mT @ ranks
            ranks = ranks + layer(torch.cat([ranks, *heard], 2)).relu()
        value, draw = self.value_and_draw(ranks.mean(1)).split(1, 1)
        # Random play almost never wins, so the value starts from a guess: fewer cards are better.
        value = value[:, 0] + 0.6 * stock[:, 0] - 0.3 * is_there.sum((1, 2)) - 3
        if masks is None:
            return value, None
        slots = cards @ ranks
        beneath = functional.pad(slots[:, :-PILES], (0, 0, PILES, 0))
        plays = self.play(torch.cat([slots, beneath], 2))[..., 0]
        return value, torch.cat([plays, draw], 1).masked_fill(~masks, -1e9)


class Guide:
    """The network as pyragym takes it: a policy that also has `values`."""

    observation = "compact"

    def __init__(self, network):
        self.network = network

    @torch.no_grad()
    def __call__(self, observations, masks):
        _, logits = self.network(torch.as_tensor(observations), torch.as_tensor(masks))
        return logits.argmax(1)

    @torch.no_grad()
    def values(self, observations):
        parts = torch.as_tensor(observations).split(512)  # which fit in the processor's cache
        return torch.cat([self.network(part)[0] for part in parts]).sigmoid()


def loss_of(network, observations, masks, chances):
    """`chances` are the search's, by action. A choice counts for more where the game is open."""
    value, logits = network(observations, masks)
    best = chances.max(1).values
    choices = ((chances + 1e-9).log() / TEMPERATURE).masked_fill(~masks, -1e9).softmax(1)
    stakes = (best * (1 - best)).sqrt()
    policy_loss = (stakes * functional.cross_entropy(logits, choices, reduction="none")).mean()
    return functional.binary_cross_entropy_with_logits(value, best) + POLICY_WEIGHT * policy_loss


def train(rounds, **tracking):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    envs = gym.make_vec("pyragym/Golf-v0", GAMES, observation="compact", autoreset_mode="SameStep")
    (observations, info), network = envs.reset(seed=0), Network()
    kept = collections.deque(maxlen=KEPT_ROUNDS)
    guide, optimizer = Guide(network), torch.optim.Adam(network.parameters(), fused=True)
    search = pyragym.agents.search(guide, "golf", nodes=NODES)
    with pyragym.track("golf", algo="expert iteration", seed=0, **tracking) as run:
        for number in range(1, rounds + 1):
            chances = torch.as_tensor(search.values(envs.views())).float()
            masks = torch.as_tensor(info["action_mask"] == 1)
            kept.append((torch.as_tensor(observations), masks, chances))
            observations, *_, info = envs.step(chances.masked_fill(~masks, -1).argmax(1).numpy())
            examples = [torch.cat(column) for column in zip(*kept, strict=True)]
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - (number - 1) / rounds)
            for rows in torch.randint(GAMES * len(kept), (UPDATES, BATCH)):
                loss = loss_of(network, *(column[rows] for column in examples))
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            is_due = number * 5 % rounds < 5  # five times a run, the last at its end
            run.log(number * GAMES, guide if is_due else None, loss=loss)
    return run, guide


def try_in_search(guide, deals):
    return pyragym.evaluate("golf", pyragym.agents.search(guide, "golf", nodes=100), deals)


if __name__ == "__main__":
    finished, trained = train(int(sys.argv[1]) if len(sys.argv) > 1 else 1500)
    print(f"{finished.result}\n\nThe report is in {finished.folder}\n")
    searched = try_in_search(trained, deals=2000)
    (finished.folder / "in-search.json").write_text(json.dumps(searched))
    print(searched)
