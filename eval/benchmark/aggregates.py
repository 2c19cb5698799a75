"""One figure from the normalised scores of several tasks and seeds (Agarwal et al., 2021).

Their stratified bootstrap never looks beyond the seeds at hand, so with three or five its intervals
are too narrow. Here each task's scores are shifted together, by draws of the error in their mean.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.eval.statistics import CONFIDENCE, Estimate, middle_half

_DRAWS = 4000


class Scores(NamedTuple):
    """Each of the first three has an item for each task."""

    by_seed: Sequence[Array]
    deal_errors: Sequence[float]  # the standard error from the luck of its deals
    games: Sequence[str]  # tasks of one game may share a policy or deals, and so err together
    is_interquartile: bool


def score(scores: Scores) -> Estimate:
    def aggregate(tasks: Sequence[Array]) -> Array:
        if scores.is_interquartile:
            return middle_half(np.concatenate(tasks, axis=-1))
        return _mean_of(runs.mean(axis=-1) for runs in tasks)

    return _estimate(aggregate(scores.by_seed), aggregate(_shifted(scores, 0)))


def improvement(scores: Scores, baseline: Scores) -> Estimate:
    """The chance that a run beats one of the baseline on a task drawn evenly. A tie is half."""
    drawn = _mean_of(map(_chance_of_beating, _shifted(scores, 0), _shifted(baseline, 1)))
    return _estimate(_mean_of(map(_chance_of_beating, scores.by_seed, baseline.by_seed)), drawn)


def profile(scores: Scores, thresholds: Array) -> Array:
    """The share of the runs that score above each threshold, on a task drawn evenly."""
    return _mean_of((runs[:, None] > thresholds).mean(axis=0) for runs in scores.by_seed)


def _mean_of(by_task: Iterable[Array]) -> Array:
    mean: Array = np.mean(list(by_task), axis=0)
    return mean


def _chance_of_beating(ours: Array, theirs: Array) -> Array:
    gaps = ours[..., :, None] - theirs[..., None, :]
    chance: Array = (np.sign(gaps) + 1).mean(axis=(-2, -1)) / 2
    return chance


def _shifted(scores: Scores, stream: int) -> list[Array]:
    """For each task, [draw, seed]. The error over the seeds follows Student's t."""
    rng, seeds = np.random.default_rng(stream), np.array([len(runs) for runs in scores.by_seed])
    _, game_of_task = np.unique(scores.games, return_inverse=True)
    shape = _DRAWS, game_of_task.max() + 1
    shifts = rng.standard_normal(shape)[:, game_of_task] * scores.deal_errors
    if seeds.max() > 1:
        errors = [runs.std() / np.sqrt(max(len(runs) - 1, 1)) for runs in scores.by_seed]
        shifts += rng.standard_t(seeds[seeds > 1].min() - 1, shape)[:, game_of_task] * errors
    both_ways = np.vstack([shifts, -shifts])
    return [runs + both_ways[:, [task]] for task, runs in enumerate(scores.by_seed)]


def _estimate(found: Array, drawn: Array) -> Estimate:
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(float(found), float(min(low, found)), float(max(high, found)))
