import functools
import operator

import numpy as np

from pyragym.envs.compiled.bits import bit_indices, union_of, union_table


def test_a_union_by_table_holds_the_sets_of_just_those_members():
    rng = np.random.default_rng(0)
    sets = (1 << rng.permutation(60)[:32]).tolist()
    table = union_table(sets)
    for members in [0, 2**32 - 1, *rng.integers(2**32, size=200).tolist()]:
        chosen = (sets[member] for member in bit_indices(members))
        assert union_of(table, members) == functools.reduce(operator.or_, chosen, 0)
