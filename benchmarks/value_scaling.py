"""Steps a second of value learning on one core and on two. Run it on an idle machine.

Each figure is over a short run with the default settings, so both halves of the schedule count.
"""

import statistics
import time

import numpy as np

import pyragym
from pyragym.train.settings.choosing import default_value_settings
from pyragym.train.value.learner import ValueLearner

UPDATES, ROUNDS = 30, 5


def run(preset: str, workers: int) -> tuple[float, np.ndarray]:
    """Steps a second, and the weights."""
    game = pyragym.make_game(preset)
    learner = ValueLearner(game, default_value_settings(game), seed=0, workers=workers)
    began = time.perf_counter()
    for update in range(UPDATES):
        learner.update(update / UPDATES)
    return learner.steps / (time.perf_counter() - began), learner.state()["parameters"]


if __name__ == "__main__":
    for preset in ("tripeaks", "pyramid"):
        run(preset, 1)  # compiles
        rounds = [(run(preset, 1), run(preset, 2)) for _ in range(ROUNDS)]
        gains = sorted(two[0] / one[0] for one, two in rounds)
        is_same = all(np.array_equal(one[1], two[1]) for one, two in rounds)
        print(
            f"{preset}: {statistics.median(one[0] for one, _ in rounds):,.0f} steps a second on "
            f"one core; {statistics.median(gains):.2f}x on two "
            f"({gains[0]:.2f} to {gains[-1]:.2f}); {'the same' if is_same else 'OTHER'} weights"
        )
