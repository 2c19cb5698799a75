"""The network `cards` as a policy class for Stable-Baselines3."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from pyragym.agents.custom.model_spaces import inputs_of
from pyragym.agents.neural.cards import CardsNetwork
from pyragym.envs import migrations
from pyragym.envs.errors import UserError
from pyragym.envs.games import SPACE_NOTE, make_game


class CardsPolicy(MaskableActorCriticPolicy):
    """The network `cards`, for stock MaskablePPO on any of our envs or on `make_sb3_vec`.

    It takes the float, compact or table observation, with no wrapper that changes it. MaskablePPO
    makes it, and gives it the first three arguments.

    Args:
        observation_space: The env's, which says what game it is.
        action_space: The env's.
        lr_schedule: The model's.
        hidden: A width for each round of messages, from `policy_kwargs`.
        keywords: Any others of a `MaskableActorCriticPolicy`.

    Example:
        from sb3_contrib import MaskablePPO

        env = pyragym.make_sb3_vec("tripeaks", num_envs=64)
        model = MaskablePPO(pyragym.agents.CardsPolicy, env, n_steps=8).learn(1000)
    """

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Any,
        hidden: Sequence[int] = (16, 16),
        **keywords: Any,
    ) -> None:
        if keywords.get("net_arch"):
            raise UserError("CardsPolicy has no net_arch; give hidden, such as [32, 32]")
        # A policy that is loaded gets these keywords back.
        keywords.setdefault("features_extractor_kwargs", {"hidden": hidden})
        keywords |= {"features_extractor_class": _Outputs, "net_arch": []}
        super().__init__(observation_space, action_space, lr_schedule, **keywords)

    def _build(self, lr_schedule: Any) -> None:
        """The extractor gives the logits and the value, so the two heads only pick theirs out."""
        self._build_mlp_extractor()
        heads: Any = _Columns(slice(-1)), _Columns(slice(-1, None))
        self.action_net, self.value_net = heads
        rate = {"lr": lr_schedule(1)}
        self.optimizer = self.optimizer_class(self.parameters(), **rate, **self.optimizer_kwargs)


class _Outputs(BaseFeaturesExtractor):
    def __init__(self, space: spaces.Space[Any], hidden: Sequence[int]) -> None:
        if not (note := getattr(space, SPACE_NOTE, None)):
            raise UserError("CardsPolicy needs an env of pyragym, with its own observations")
        game = make_game(note["game"], migrations.options(note["game"], note["options"]))
        super().__init__(space, game.action_count + 1)
        encoding = inputs_of("CardsPolicy", space, game.action_space(), game).encoding
        self.network = CardsNetwork(game, encoding, hidden)

    def forward(self, observations: Tensor) -> Tensor:
        return torch.cat(self.network(observations), 1)


class _Columns(nn.Module):
    def __init__(self, columns: slice) -> None:
        super().__init__()
        self._columns = columns

    def forward(self, outputs: Tensor) -> Tensor:
        return outputs[:, self._columns]
