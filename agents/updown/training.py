"""PPO's settings for a network that learns from the observation, tuned on validation deals."""

from typing import Any

TRIPEAKS_MLP: dict[str, Any] = {
    "minutes": 15.0,
    "hidden": (128, 64),
    "gamma": 0.99,
    "batch_size": 2048,
    "entropy": 0.06,
    "final_entropy": 0.02,
    "shaping": 0.5,  # from scratch it never wins, so it needs a reward for each card
    "final_shaping": 0.2,
}
LEVEL_MLP: dict[str, Any] = {
    "minutes": 3.0,
    "hidden": (128, 64),
    "gamma": 0.99,
    "learning_rate": 2e-3,
    "entropy": 0.04,
    "final_entropy": 0.01,
    "shaping": 0.9,
    "final_shaping": 0.9,
    "validations": 3,
}
