"""PPO's clipped loss (Schulman et al., 2017), over the legal actions alone.

The tests check its gradient against that of sb3-contrib's MaskablePPO.
"""

import torch
from torch import Tensor

from pyragym.train.ppo.policy import Choice
from pyragym.train.ppo.rollouts import Steps
from pyragym.train.settings import Settings

MEASURES = ("entropy", "policy_loss", "value_loss", "approx_kl")


def ppo_loss(
    choice: Choice, steps: Steps, settings: Settings, entropy_weight: float
) -> tuple[Tensor, Tensor]:
    """The loss of the policy's `choice` at these steps, and its `MEASURES`."""
    actions, old_log_probabilities, advantages, returns = (
        torch.as_tensor(column, device=choice.values.device)
        for column in (steps.actions, steps.log_probabilities, steps.advantages, steps.returns)
    )
    log_ratio = choice.log_probability_of(actions) - old_log_probabilities
    entropies, ratio = choice.entropy(), log_ratio.exp()
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    unclipped = advantages * ratio
    clipped = advantages * ratio.clamp(1 - settings.clip_range, 1 + settings.clip_range)
    policy_loss = -torch.min(unclipped, clipped).mean()
    value_loss = torch.nn.functional.mse_loss(returns, choice.values)
    entropy = entropies.mean()
    loss = policy_loss - entropy_weight * entropy + settings.value_weight * value_loss
    with torch.no_grad():
        approx_kl = (ratio - 1 - log_ratio).mean()
        return loss, torch.stack([entropy, policy_loss, value_loss, approx_kl])
