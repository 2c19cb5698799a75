"""The shape of a policy from any library, here an untrained torch layer. Measure it with:

pyragym eval tripeaks policy:examples/policy.py:make_policy --deals 10000
"""

import torch


def make_policy(game):
    torch.manual_seed(0)
    network = torch.nn.Linear(game.observation_space().shape[0], game.action_space().n)
    # Load your own weights here.

    @torch.no_grad()
    def policy(observations, masks):
        scores = network(torch.from_numpy(observations))
        return scores.masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(dim=1)

    return policy
