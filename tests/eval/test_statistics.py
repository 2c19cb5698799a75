import numpy as np
import pytest
from scipy.stats import binomtest

import pyragym
from pyragym.eval.analysis.across_seeds import interquartile_interval
from pyragym.eval.statistics import (
    Moments,
    mean_of,
    mean_payoff,
    middle_half,
    win_rate,
    win_rate_difference,
)


@pytest.mark.parametrize(("wins", "deals"), [(0, 1), (0, 500), (3, 1000), (240, 1000), (40, 40)])
def test_the_win_rate_has_wilsons_interval(wins, deals):
    expected = binomtest(wins, deals).proportion_ci(method="wilson")
    assert win_rate(Moments(deals, wins, wins)) == pytest.approx((wins / deals, *expected))


@pytest.mark.parametrize(("gain", "loss", "deals"), [(0.1, 0.05, 500), (0.004, 0.001, 2000)])
def test_the_paired_interval_covers_the_truth(gain, loss, deals):
    trials = np.random.default_rng(0).multinomial(deals, [gain, loss, 1 - gain - loss], 4000)
    estimates = [
        win_rate_difference(Moments(deals, up - down, up + down)) for up, down, _ in trials
    ]
    covered = np.mean([low <= gain - loss <= high for _, low, high in estimates])
    assert 0.935 < covered < 0.975


def test_agreeing_on_a_few_deals_does_not_prove_two_agents_equal():
    assert win_rate_difference(Moments(10, 0, 0)).high > 0.1


@pytest.mark.parametrize("payoff", [0, 1 / 3, -0.25, 30])
def test_deals_that_all_pay_the_same_give_an_interval_and_no_hasty_verdict(payoff):
    def estimate(deals):
        payoffs = Moments()
        payoffs.add(np.full(deals, payoff, float))
        return mean_payoff(payoffs)

    for deals in (2, 3, 4, 5):
        assert estimate(deals).low < 0 < estimate(deals).high
    mean, low, high = estimate(10_000)
    assert mean - 0.03 < low < mean < high < mean + 0.03


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [3, 5, 10])
@pytest.mark.parametrize("shape", ["normal", "skewed", "some fail"])
def test_the_interval_of_a_sweep_covers_the_true_interquartile_mean(seeds, shape):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(1000, seeds))
    failed = 8 * (rng.random(noise.shape) < 0.1)
    scores = {"normal": noise, "skewed": np.exp(noise / 2), "some fail": noise - failed}[shape]
    low, high = np.transpose([interquartile_interval(sweep) for sweep in scores])
    truth = middle_half(scores.ravel())
    assert 0.935 <= np.mean((low <= truth) & (truth <= high)) < 0.995


def test_titles_that_cancel_out_leave_no_rounding_error():
    (row,) = pyragym.evaluate("drinking-quick", "tips", 3000)["agents"]
    assert row["low"] < row["mean"] == 0 < row["high"]


def test_the_interval_of_a_sum_covers_its_mean():
    rng = np.random.default_rng(0)
    sums = [mean_of(rng.normal(5, 3, 200)).plus(mean_of(rng.normal(1, 1, 25))) for _ in range(600)]
    assert 0.93 < np.mean([each.low < 6 < each.high for each in sums]) < 0.975
