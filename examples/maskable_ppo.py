"""Stock MaskablePPO beats the tips at TriPeaks, from the env's own observation.

python examples/maskable_ppo.py [STEPS]
pyragym eval tripeaks sb3:tripeaks.zip
"""

import sys

import torch
from sb3_contrib import MaskablePPO

import pyragym

torch.set_num_threads(1)  # the network is too small to gain from more
model = MaskablePPO(
    pyragym.agents.CardsPolicy,
    # Wins are too rare to learn from at first, so "shaped" also pays for each card.
    pyragym.make_sb3_vec("tripeaks", num_envs=512, reward="shaped"),
    n_steps=16,
    batch_size=1024,
    n_epochs=1,  # new games cost less than a second pass over old ones
    learning_rate=lambda share_left: 0.01 * max(share_left, 0),
    gae_lambda=0.85,
    gamma=1,
    ent_coef=0.05,
    vf_coef=3,
    seed=0,
)
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 3_000_000).save("tripeaks.zip")
