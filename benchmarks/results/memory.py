"""What memory is worth: the same learners with the count of the cards, and without it."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from depends import of_file, of_play, of_training
from forgetting import without_memory
from markup import plus_or_minus, prose, table
from measured import Result, figures, kept, trained
from scipy import stats

import pyragym
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.players import MoveScorer
from pyragym.envs.compiled.jit import Array
from pyragym.train.settings.choosing import default_value_settings
from pyragym.train.value.learner import ValueLearner

GAMES, SEEDS, DEALS = ("tripeaks", "golf", "pyramid-microsoft"), (0, 1, 2), 100_000
VALUE_STEPS, PPO_STEPS = 5_000_000, 4_000_000
RANK_FILE = Path("benchmarks/results/rank_network.py")

# The network and the changes to its settings: with no memory, with a GRU, and with the count.
TABLE, FULL = {"observation": "table"}, {"observation": "float"}
PLAIN = {"none": ("mlp", TABLE), "gru": ("gru", TABLE), "full": ("mlp", FULL)}
_RANK = {"batch_size": 1024, "entropy": 0.02, "final_entropy": 0.005}
# Nearly half of a recurrent network's steps are forced, and these settings make up for them.
_WITH_FORCED_STEPS = {
    "envs": 512,
    "rollout_steps": 28,
    "batch_size": 1792,
    "gamma": 0.995,
    "gae_lambda": 0.8,
    "value_weight": 3.0,
}
BY_RANK = {
    "none": ("RankNetwork", _RANK | TABLE),
    "gru": ("RankGru", _RANK | _WITH_FORCED_STEPS | TABLE),
    "full": ("RankNetwork", _RANK | FULL),
}


@kept(lambda preset, memory, *_: [of_training(preset, PLAIN[memory][0]), PLAIN[memory]])
def plain_ppo(preset: str, memory: str, seed: int, steps: int, deals: int) -> Result:
    return _ppo(f"plain-{preset}-{memory}-{seed}", preset, *PLAIN[memory], seed, steps, deals)


@kept(lambda preset, memory, *_: [of_training(preset, "mlp"), BY_RANK[memory], of_file(RANK_FILE)])
def ppo_by_rank(preset: str, memory: str, seed: int, steps: int, deals: int) -> Result:
    module, changes = BY_RANK[memory]
    network = f"py:{RANK_FILE}:{module}"
    return _ppo(f"by-rank-{memory}-{seed}", preset, network, changes, seed, steps, deals)


def _ppo(
    name: str, preset: str, network: str, changes: dict[str, Any], seed: int, steps: int, deals: int
) -> Result:
    """The last weights are tested, so that no run gains from a lucky validation."""
    setup = {"network": network, "seed": seed, "steps": steps, "workers": 1}
    folder = trained(f"{name}-{steps}", preset, changes=changes | {"validations": 0}, **setup)
    return figures(pyragym.evaluate(preset, f"py:{folder}", deals, workers=1)["agents"][0])


def _of_value_learning(preset: str, *_: object) -> object:
    settings = default_value_settings(pyragym.make_game(preset))
    forgetting = Path(__file__).with_name("forgetting.py")
    return [of_play(preset), dataclasses.asdict(settings), of_file(forgetting)]


@kept(_of_value_learning)
def value_learner(preset: str, remembers: bool, seed: int, steps: int, deals: int) -> Result:
    game = pyragym.make_game(preset)
    settings = default_value_settings(game)
    first = ValueLearner(game, settings, seed).network()
    if not remembers:
        first = Network.of_layers(without_memory(first.features, game.family.name), first.layers)
    learner = ValueLearner(game, settings, seed, start=first)
    while learner.steps < steps:
        learner.update(learner.steps / steps)
    agent = MoveScorer("value", game, learner.network())
    return figures(pyragym.evaluate(game, agent, deals, workers=1)["agents"][0])


def _win_rates(measure: Callable[..., Result], preset: str, arm: object, steps: int) -> Array:
    return np.array([100 * measure(preset, arm, seed, steps, DEALS)["mean"] for seed in SEEDS])


def _gain(rates: Array, without: Array) -> str:
    low, high = stats.ttest_ind(rates, without, equal_var=False).confidence_interval()
    return plus_or_minus(rates.mean() - without.mean(), low, high, "+.2f")


def _mean_and_range(rates: Array) -> str:
    return f"{rates.mean():.1f} ({rates.min():.1f}–{rates.max():.1f})"  # noqa: RUF001


def _by_value_learning() -> str:
    rows = [["Game", "No memory", "Full", "The gap"]]
    for preset in GAMES:
        none, full = (_win_rates(value_learner, preset, arm, VALUE_STEPS) for arm in (False, True))
        rows.append([f"`{preset}`", *map(_mean_and_range, (none, full)), _gain(full, none)])
    lead = prose(
        "Here is "
        f"[value learning](methods.md#value-learning) for {VALUE_STEPS // 10**6} million steps. "
        "With no memory, its [features](../benchmarks/results/forgetting.py) take every card that "
        "is out of sight as still to come. In Pyramid that also hides the size of the waste, so "
        "the gap there may be overstated."
    )
    return f"{lead}\n\n{table(rows)}"


def _by_ppo() -> str:
    rows = [["Network", "Game", "No memory", "GRU", "Full", "The gap", "The GRU's gain"]]
    studies = [("`mlp`, `gru`", plain_ppo, preset) for preset in GAMES]
    for network, measure, preset in [*studies, ("By rank", ppo_by_rank, "tripeaks")]:
        none, gru, full = (_win_rates(measure, preset, arm, PPO_STEPS) for arm in PLAIN)
        gains = _gain(full, none), _gain(gru, none)
        rows.append([network, f"`{preset}`", *map(_mean_and_range, (none, gru, full)), *gains])
    lead = prose(
        f"Here is PPO for {PPO_STEPS // 10**6} million steps, from the table observation with and "
        "without a GRU, and from the full float observation."
    )
    return f"{lead}\n\n{table(rows)}"


def what_memory_is_worth() -> str:
    lead = prose(
        f"Each win % is the mean of {len(SEEDS)} training seeds on {DEALS:,} deals, with their "
        "range in brackets. The gap is from no memory to the full observation, which has the count "
        "of the unseen cards. Gaps and gains are in points, with Welch's interval over the seeds."
    )
    return "\n\n".join([lead, _by_value_learning(), _by_ppo()])
