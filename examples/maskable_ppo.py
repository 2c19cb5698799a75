"""Stock MaskablePPO on a solitaire, with settings that learn. Its defaults win nothing here.

python examples/maskable_ppo.py [STEPS]
pyragym eval tripeaks sb3:tripeaks.zip
"""

import sys

import torch
from sb3_contrib import MaskablePPO

import pyragym

torch.set_num_threads(1)  # the network is too small to gain from more
model = MaskablePPO(
    "MlpPolicy",
    # Wins are too rare to learn from at first, so "shaped" also pays for each card.
    pyragym.make_sb3_vec("tripeaks", num_envs=512, reward="shaped"),
    n_steps=32,
    batch_size=1024,
    n_epochs=1,  # new games cost less than a second pass over old ones
    learning_rate=lambda share_left: 2e-3 * max(share_left, 0),
    gamma=0.99,
    gae_lambda=0.8,
    ent_coef=0.003,
    vf_coef=2,
    policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
    seed=0,
)
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 8_000_000).save("tripeaks.zip")
