import copy

import numpy as np
import pytest
from scipy import stats

from pyragym.agents.custom.heuristic import MoveRng

DRAWS = [
    lambda rng: rng.random(),
    lambda rng: rng.choice(10**9),
    lambda rng: rng.permutation(20).tolist(),
    lambda rng: rng.dirichlet([1, 2]).tolist(),
    lambda rng: rng.bit_generator.random_raw(),
    lambda rng: copy.deepcopy(rng).normal(),
    lambda rng: stats.norm.rvs(random_state=rng),
]


@pytest.mark.parametrize("draw", DRAWS)
def test_every_draw_depends_on_the_moves_bits_alone(draw):
    rng = MoveRng()
    for bits in (5, 6, 5):
        plain = np.random.PCG64(0)
        plain.state = plain.state | {"state": plain.state["state"] | {"state": bits << 64 | bits}}
        plain, rng.next_bits = np.random.Generator(plain), bits
        assert [draw(rng), rng.random()] == [draw(plain), plain.random()]
