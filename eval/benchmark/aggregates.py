"""One figure from the normalised scores of several tasks and seeds (Agarwal et al., 2021).

Their stratified bootstrap never looks beyond the seeds at hand, so with three or five its intervals
are too narrow. Here each task's scores are shifted together, by draws of the error in their mean.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.eval.statistics import CONFIDENCE, Estimate, middle_half

_DRAWS = 4000


class Scores(NamedTuple):
    by_seed: Array  # [task, seed]
    deal_errors: Array  # for each task, the standard error from the luck of its deals
    games: Sequence[str]  # tasks of one game may share a policy or deals, and so err together


def interquartile_mean(scores: Scores) -> Estimate:
    drawn = middle_half(_shifted(scores, 0).reshape(2 * _DRAWS, -1))
    return _estimate(middle_half(scores.by_seed.ravel()), drawn)


def improvement(scores: Scores, baseline: Scores) -> Estimate:
    """The chance that a run beats one of the baseline on a task drawn evenly. A tie is half."""
    drawn = _chance_of_beating(_shifted(scores, 0), _shifted(baseline, 1))
    return _estimate(_chance_of_beating(scores.by_seed, baseline.by_seed), drawn)


def profile(scores: Scores, thresholds: Array) -> Array:
    """The share of the runs that score above each threshold."""
    shares: Array = (scores.by_seed.reshape(-1, 1) > thresholds).mean(axis=0)
    return shares


def _chance_of_beating(ours: Array, theirs: Array) -> Array:
    gaps = ours[..., :, None] - theirs[..., None, :]
    chance: Array = (np.sign(gaps) + 1).mean(axis=(-3, -2, -1)) / 2
    return chance


def _shifted(scores: Scores, stream: int) -> Array:
    """As [draw, task, seed]. The error over the seeds follows Student's t."""
    rng, seeds = np.random.default_rng(stream), scores.by_seed.shape[1]
    _, game_of_task = np.unique(scores.games, return_inverse=True)
    shape = _DRAWS, game_of_task.max() + 1
    shifts = rng.standard_normal(shape)[:, game_of_task] * scores.deal_errors
    if seeds > 1:
        errors = scores.by_seed.std(axis=1, ddof=1) / np.sqrt(seeds)
        shifts += rng.standard_t(seeds - 1, shape)[:, game_of_task] * errors
    shifted: Array = scores.by_seed + np.vstack([shifts, -shifts])[..., None]
    return shifted


def _estimate(found: Array, drawn: Array) -> Estimate:
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(float(found), float(min(low, found)), float(max(high, found)))
