import numpy as np
import pytest
from scipy import stats

from pyragym.eval.benchmark import aggregates
from pyragym.eval.benchmark.aggregates import Scores


def scores(by_seed, deal_error=0.0, games=None, is_interquartile=True):
    by_seed, games = [np.array(runs, float) for runs in by_seed], games or range(len(by_seed))
    return Scores(by_seed, np.full(len(by_seed), deal_error), games, is_interquartile)


def test_the_mean_drops_no_task_and_weighs_them_evenly():
    found = scores([[-6], [0, 0, 0], [0.5, 1.5], [1]], is_interquartile=False)
    mean, low, high = aggregates.score(found)
    assert mean == -1 and low < -1.5 and high > -0.5


def test_the_mean_is_scipys_and_does_not_move_when_seeds_repeat():
    by_seed = np.random.default_rng(0).normal(size=(4, 5))
    expected = stats.trim_mean(by_seed.ravel(), 0.25)
    assert aggregates.score(scores(by_seed)).mean == pytest.approx(expected)
    once, thrice = (scores([[0] * n, [1] * n, [8] * n]) for n in (1, 3))
    assert aggregates.score(once) == aggregates.score(thrice) == (2, 2, 2)


def test_improvement_is_mann_and_whitneys_and_the_profile_counts_runs():
    ours, theirs = np.random.default_rng(0).integers(4, size=(2, 3, 5))
    expected = stats.mannwhitneyu(ours, theirs, axis=1).statistic.mean() / 25
    assert aggregates.improvement(scores(ours), scores(theirs)).mean == pytest.approx(expected)
    found = aggregates.profile(scores([[0, 1], [1, 2]]), np.array([-1, 0, 1, 2]))
    assert found.tolist() == [1, 0.75, 0.25, 0]


def normal(rng, seeds):
    return rng.normal(size=(4, seeds))


# Each draws the scores of four tasks, and says which share a game.
WORLDS = {
    "tasks alike": (lambda rng, n: 0.1 * normal(rng, n), None),
    "tasks far apart": (lambda rng, n: np.c_[[0, 0.3, 0.5, 0.9]] + 0.02 * normal(rng, n), None),
    "one noisy task": (
        lambda rng, n: np.c_[[0, 0.3, 0.6, 1]] + np.c_[[0, 0.1, 0, 0]] * normal(rng, n),
        None,
    ),
    "skewed seeds": (lambda rng, n: -0.1 * rng.exponential(size=(4, n)), None),
    "one seed in five fails": (
        lambda rng, n: (0.7 + 0.05 * normal(rng, n)) * (rng.random((4, n)) > 0.2),
        None,
    ),
    "one policy for all": (
        lambda rng, n: np.c_[[0, 0.3, 0.5, 0.9]] + 0.05 * rng.normal(size=n),
        ["level"] * 4,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [3, 5])
@pytest.mark.parametrize(("draw", "games"), WORLDS.values(), ids=WORLDS)
@pytest.mark.parametrize("trim", [0, 0.25])
def test_the_interval_covers_the_true_score(draw, games, seeds, trim, monkeypatch):
    monkeypatch.setattr(aggregates, "_DRAWS", 500)
    rng = np.random.default_rng(0)
    truth = stats.trim_mean(draw(rng, 200_000).ravel(), trim)
    found = [aggregates.score(scores(draw(rng, seeds), 0, games, trim)) for _ in range(600)]
    coverage = np.mean([low <= truth <= high for _, low, high in found])
    print(f"coverage {coverage:.3f}")
    assert coverage > 0.92  # three standard errors below 95%


def test_with_one_seed_the_interval_is_that_of_the_deals():
    _, low, high = aggregates.score(scores([[0.5]], deal_error=0.1))
    assert (low, high) == pytest.approx((0.304, 0.696), abs=0.01)
