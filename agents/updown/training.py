"""The settings of the learners, tuned on validation deals."""

from typing import Any

from pyragym.kit import Training

_TRIPEAKS_MLP: dict[str, Any] = {
    "minutes": 15.0,
    "hidden": (128, 64),
    "gamma": 0.99,
    "batch_size": 2048,
    "entropy": 0.06,
    "final_entropy": 0.02,
    "shaping": 0.5,  # from scratch it never wins, so it needs a reward for each card
    "final_shaping": 0.2,
}
_LEVEL_MLP: dict[str, Any] = {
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
# With less entropy at first, it stops drawing while a card fits, and never learns when to.
_CARDS: dict[str, Any] = {
    "minutes": 2.0,
    "observation": "compact",
    "gamma": 1.0,
    "gae_lambda": 0.85,
    "entropy": 0.12,
    "final_entropy": 0.003,
    "value_weight": 3.0,
    "shaping": 0.2,
    "final_shaping": 0.0,
}
_LEVEL_CARDS = _CARDS | {
    "minutes": 3.0,
    "hidden": (16, 16, 16),
    "gae_lambda": 0.8,
    "entropy": 0.05,
    "value_weight": 8.0,
    "shaping": 0.3,
}
_TRIPEAKS_CARDS = _CARDS | {"envs": 1024, "rollout_steps": 8, "batch_size": 2048}
_VALUE: dict[str, Any] = {"hidden": (128, 32), "validation_deals": 10_000}
_VALUE |= {"learning_rate": 1e-3, "comparing_rate": 3e-4}


def _on_a_level(**changes: float) -> Training:
    return Training(
        mlp=lambda _: _LEVEL_MLP,
        cards=lambda _: _LEVEL_CARDS,
        value=lambda _: _VALUE | {"encoding": 1} | changes,
    )


TRIPEAKS = Training(
    mlp=lambda _: _TRIPEAKS_MLP, cards=lambda _: _TRIPEAKS_CARDS, value=lambda _: _VALUE
)
LEVEL = _on_a_level()
GOLF = _on_a_level(encoding=2, comparing_from=0.15, comparing_rate=6e-4)
# No card is ever turned, so looking one card ahead would play out the whole game.
BLACK_HOLE = _on_a_level(comparison_weight=0.0, td_lambda=0.8)
