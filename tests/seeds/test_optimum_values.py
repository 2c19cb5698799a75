"""The shipped optimum of Golf."""

import pytest

import pyragym
from pyragym import seeds


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["golf", "golf-strict", "golf-wrap"])
def test_the_hardest_deal_that_can_be_won_has_the_solvers_chance(preset):
    chances = {deal: chance for deal, chance in seeds.optimum(preset).items() if chance}
    deal = min(chances, key=chances.get)  # it is also quick to solve
    assert pyragym.solve(preset, deal, fair=True).chance == pytest.approx(chances[deal], 1e-5)


def test_a_deal_that_can_be_won_has_a_fair_chance():
    chances = seeds.optimum("golf")
    assert list(chances) == list(seeds.SUITES["test"][:1000])
    assert all(chances[deal] > 0 for deal in seeds.winnable("golf") if deal in chances)


def test_other_presets_have_none():
    with pytest.raises(ValueError, match="has not been computed"):
        seeds.optimum("tripeaks")
