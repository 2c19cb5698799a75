"""Stock MaskablePPO on a solitaire, with no wrapper.

python examples/maskable_ppo.py [STEPS]
pyragym eval tripeaks sb3:tripeaks.zip --deals 10000
"""

import sys

import gymnasium as gym
from sb3_contrib import MaskablePPO

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
env = gym.make("pyragym:pyragym/TriPeaks-v0")
MaskablePPO("MlpPolicy", env, n_steps=512, seed=0).learn(steps).save("tripeaks.zip")
