"""Policies that remember, for `policy:` and as objects."""

import numpy as np
import torch


class TakesTurns:
    """Its nth move is the nth of the legal ones, round and round."""

    def initial_state(self, games):
        return np.zeros(games, int)

    def __call__(self, observations, masks, turns):
        wanted = turns % masks.sum(axis=1)
        return (masks.cumsum(axis=1) > wanted[:, None]).argmax(axis=1), turns + 1


class TakesTurnsAsAHeuristic:
    """The same player."""

    def __init__(self):
        self.turns = -1

    def __call__(self, view, rng):
        self.turns += 1
        return sorted(move.action for move in view.moves)[self.turns % len(view.moves)]


class TakesTurnsInTorch:
    """The same again, with a state of two tensors, one of which it changes in place."""

    def initial_state(self, games):
        return torch.zeros(games, 2, 3), torch.ones(games, dtype=torch.bfloat16)

    def __call__(self, observations, masks, state):
        turns, step = state
        assert (turns.dtype, step.dtype) == (torch.float32, torch.bfloat16)
        actions, _ = TakesTurns()(observations, masks, turns[:, 1, 2].long().numpy())
        turns += step[:, None, None]
        return actions, (turns, step)
