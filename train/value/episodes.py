"""The value learner's compiled loop: play a batch of games, and add up their gradient."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.core.chance import standard_deviation, unseen_cards
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import planning_for
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import judge_for
from pyragym.agents.planning.solver import Workspace
from pyragym.envs.compiled.bits import count_bits, lowest_bit, nth_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, kernel
from pyragym.envs.compiled.stack import copy_of, overwrite, scratch
from pyragym.envs.compiled.streams import below, random_bits, uniform
from pyragym.envs.core import loops
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState
from pyragym.train.shaping import shaped_result
from pyragym.train.value.gradients import backward
from pyragym.train.value.targets import make_look_ahead, no_teacher, solver_teacher

LONGEST_GAME = 512  # a longer one is cut off, and its last value stands in for the result
_CUT_OFF_CHANCE = 0.3  # at each move of a game that is as good as decided

# Those of one update. `ValueSettings` explains them.
HYPERPARAMETERS = np.dtype(
    [
        ("batch_size", np.int64),
        ("learning_rate", np.float64),
        ("td_lambda", np.float64),
        ("exploration", np.float64),
        ("near_miss_reward", np.float64),
        ("decided", np.float64),
        ("comparison_weight", np.float64),
        ("closeness", np.float64),
    ]
)
TOTALS = np.dtype(
    [
        ("games", np.int64),
        ("steps", np.int64),
        ("results", np.float64),
        ("squared_errors", np.float64),
    ]
)
# One move of the game in play: the values of the chosen move and of the best, and the weighted
# error in the gap between the best two.
MOVE = np.dtype([("chosen", np.float64), ("best", np.float64), ("gap_error", np.float64)])

Record = Any  # one item of these dtypes, whose fields are attributes


@functools.cache
def batch_player(family: Solitaire, features: MoveFeatures, is_taught: bool) -> Callable[..., None]:
    """`units` has a row for each move of a game, one for errors, and one to work in."""
    start, step, hide = family.begin, family.play, family.hide
    judge, look_ahead = judge_for(features), make_look_ahead(family, features)
    is_hopeless = planning_for(family).is_hopeless
    first_lost = solver_teacher(family) if is_taught else no_teacher

    @kernel
    def play(
        state: SolitaireState,
        key: Key,
        parameters: Array,
        widths: Array,
        gradient: Array,
        units: Array,
        moves: Array,
        positions: States,
        hyper: Record,
    ) -> tuple[int, float]:
        """Play a game, keeping each move's units and position. Returns its length and result."""
        length, errors, work = 0, units[-2], units[-1]
        while state.legal and not is_hopeless(state):
            view, bits, move = copy_of(state), random_bits(key, length), moves[length]
            hide(view, 0)
            legal, explores = view.legal, uniform(bits) < hyper.exploration
            exploration_move = nth_bit(legal, below(random_bits(bits, 0), count_bits(legal)))
            chosen = rival = exploration_move
            best = second = -1.0
            while legal:
                action = lowest_bit(legal)
                value = sigmoid(judge(view, action, parameters, widths, work))
                if value > second:
                    rival, second = (chosen, best) if value > best else (action, value)
                if action == exploration_move if explores else value > best:
                    chosen, move.chosen = action, value
                    _copy(work, units[length])
                best, legal = max(best, value), without_lowest(legal)
            is_decided = min(best, 1 - best) < hyper.decided
            is_cut_off = is_decided and uniform(random_bits(bits, 1)) < _CUT_OFF_CHANCE
            if is_cut_off or length + 1 == len(moves):
                return length, best
            move.best, move.gap_error = best, 0.0
            can_compare = not explores and not (is_taught and unseen_cards(view) == 0)
            if can_compare and uniform(random_bits(bits, 2)) < _interest(best, second, hyper):
                gap = look_ahead(view, chosen, bits, parameters, widths, work)
                gap -= look_ahead(view, rival, bits, parameters, widths, work)
                move.gap_error = hyper.comparison_weight * (best - second - gap)
                judge(view, rival, parameters, widths, work)
                backward(parameters, widths, work, -move.gap_error, errors, gradient)
            step(state, chosen)
            overwrite(positions[length], state)
            length += 1
        return length, shaped_result(state.cards_left, hyper.near_miss_reward)

    @entry
    def play_batch(
        state: SolitaireState,
        setups: States,
        dealer: Record,
        parameters: Array,
        widths: Array,
        gradient: Array,
        units: Array,
        moves: Array,
        positions: States,
        solving: Workspace,
        hyper: Record,
        totals: Record,
    ) -> None:
        every_deal, errors = scratch(0, np.int64), units[-2]
        while totals.steps < hyper.batch_size:
            key = loops.set_up(state, setups, loops.next_deal(dealer, every_deal))
            start(state, key)
            length, target = play(
                state, key, parameters, widths, gradient, units, moves, positions, hyper
            )
            totals.games += 1
            totals.steps += length
            totals.results += target
            losing_move = first_lost(positions[:length], solving)
            for index in range(length - 1, -1, -1):
                if index >= losing_move:
                    target = 0.0
                # With cross-entropy, this is also the slope of the loss at the network's score.
                error = moves[index].chosen - target
                slope = error + moves[index].gap_error
                backward(parameters, widths, units[index], slope, errors, gradient)
                totals.squared_errors += error * error
                # Taking off the chosen value keeps an exploring move from spoiling the target.
                target = moves[index].best - hyper.td_lambda * error

    return play_batch


@kernel
def _interest(best: float, second: float, hyper: Record) -> float:
    """The chance of comparing the best two moves: high if they are close and the game is open."""
    if second < 0 or hyper.comparison_weight == 0:
        return 0.0
    closeness = np.exp((second - best) / (hyper.closeness * standard_deviation(best) + 1e-9))
    return float(min(4 * standard_deviation(best), 1.0) * closeness)


@kernel
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]
