"""How exploitable a policy is on a small game of two players, exactly.

The best responses take milliseconds here, so training can use them to validate. The tests check
them against OpenSpiel's.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent, checked_decision
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.core.tree import Tree
from pyragym.agents.families import agents_for
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.jit import Array, Key
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.errors import UserError
from pyragym.envs.files import printable
from pyragym.envs.games import Game
from pyragym.eval.matches.play import chunks_for
from pyragym.eval.matches.table import align
from pyragym.eval.results import ExactExploitJson, Result

SAMPLES = 100  # for each infoset, of an agent that draws at random and does not say how

Progress = Callable[[float, str], None]  # (the share done, a line of status)


def _no_progress(_share: float, _status: str) -> None:
    pass


class Exploitability(NamedTuple):
    nash_conv: float  # what the two seats together would gain by switching to a best response
    values: list[float]  # each seat's payoff, with the agent in both
    best_responses: list[float]  # each seat's payoff as a best response
    exact: bool


class ExactExploit(Result[ExactExploitJson]):
    """The JSON of `pyragym exploit` on a small game, which prints as its table."""

    def __str__(self) -> str:
        found = self.typed
        sampled = (
            f"an overestimate from {SAMPLES} draws for each information set; have the agent return "
            "probabilities for the exact figure"
        )
        table = [["seat", "value", "best response"]]
        for seat, payoffs in enumerate(zip(found["values"], found["best_responses"], strict=True)):
            table.append([str(seat), *(f"{payoff:+.4f}" for payoff in payoffs)])
        heading = (
            f"{printable(found['agent'])} on {found['game']}: NashConv {found['nash_conv']:.4f}"
        )
        return f"{heading} ({'exact' if found['exact'] else sampled})\n\n{align(table)}"


def exploit_exactly(game: Game, agent: str, seed: int, progress: Progress) -> ExactExploit:
    found = exploitability(game, make_agent(agent, game), seed, progress)
    return ExactExploit(
        ExactExploitJson(
            game=game.preset,
            agent=agent,
            nash_conv=found.nash_conv,
            values=found.values,
            best_responses=found.best_responses,
            exact=found.exact,
        )
    )


def is_exactly_solvable(game: Game) -> bool:
    return agents_for(game).equilibrium(game) is not None


def exploitability(
    game: Game, agent: Agent, seed: int = 0, progress: Progress = _no_progress
) -> Exploitability:
    equilibrium = agents_for(game).equilibrium(game)
    if equilibrium is None:
        raise UserError(f"{game} is too large for an exact analysis")
    tree = equilibrium.tree()
    strategy, exact = strategy_of(agent, tree, seed, progress)
    values = [_value(tree, strategy, seat, responds=False) for seat in range(2)]
    best = [_value(tree, strategy, seat, responds=True) for seat in range(2)]
    return Exploitability(sum(best) - sum(values), values, best, exact)


def strategy_of(
    agent: Agent, tree: Tree, seed: int = 0, progress: Progress = _no_progress
) -> tuple[Array, bool]:
    """The chance of each action in each infoset, and whether that is exact or sampled."""
    if mixture := agent.secret_mixture():
        return _blend([strategy_of(part, tree, seed)[0] for part in mixture], tree), True
    masks, seeds = tree.game.masks(tree.views), keys_from_seed(seed, SAMPLES)

    def ask(number: int, rounds: int) -> Array:
        def report(share: float) -> None:
            progress((number + share) / rounds, f"round {number + 1} of {rounds}")

        return _ask(agent, tree, seeds[number], report)

    strategy, second = ask(0, 2), ask(1, 2)
    exact = np.array_equal(strategy, second)
    if not exact:
        strategy = sum((ask(n, SAMPLES) for n in range(2, SAMPLES)), strategy + second) / SAMPLES
    forbidden = np.argwhere((strategy > 0) & ~masks)
    if forbidden.size:
        infoset, action = forbidden[0]
        raise UserError(
            f"{agent.name} chose action {action} in seat {tree.views[infoset].seat}, "
            "which its mask forbids"
        )
    return strategy, exact


def _ask(agent: Agent, tree: Tree, key: Key, on_share: Callable[[float], None]) -> Array:
    """Level by level, so that an agent comes to each infoset with its memory of the way there."""
    strategy = tree.game.masks(tree.views).astype(float)
    needs_asking = (strategy.sum(axis=1) > 1) | agent.remembers
    # After each infoset. The last row stays new, for the infosets that have no earlier one.
    memory = agent.initial_memory(len(strategy) + 1)
    for level in tree.levels:
        infosets = np.unique(level.infosets[level.infosets >= 0])
        for rows in chunks_for([agent], infosets[needs_asking[infosets]]):
            on_share(rows[0] / len(strategy))
            views, keys = tree.views.take(rows), random_bits(key, rows)
            before = None if memory is None else memory[tree.earlier_infosets[rows]]
            try:
                strategy[rows], _, after = checked_decision(agent, views, keys, before)
            except AgentFailure as failure:
                raise failure.located(tree.game, views) from failure.__cause__
            if memory is not None:
                memory[rows] = after
    return strategy


def _edge_chances(tree: Tree, strategy: Array, depth: int) -> tuple[Array, Array]:
    """For each node of a level: the chance of the move that led to it, and who made it."""
    level, before = tree.levels[depth], tree.levels[depth - 1]
    return strategy[before.infosets[level.parents], level.actions], before.seats[level.parents]


def _reach(tree: Tree, strategy: Array, seat: int) -> list[Array]:
    """The chance that one seat's own moves lead to each node."""
    reach = [np.ones(len(tree.levels[0].seats))]
    for depth, level in enumerate(tree.levels[1:], 1):
        chances, movers = _edge_chances(tree, strategy, depth)
        reach.append(reach[-1][level.parents] * np.where(movers == seat, chances, 1))
    return reach


def _blend(strategies: list[Array], tree: Tree) -> Array:
    """The single strategy that plays like an even draw among several, made once a game."""
    total = np.zeros_like(strategies[0])
    for strategy in strategies:
        weights = np.zeros(len(strategy))
        for seat in range(2):
            for level, reach in zip(tree.levels, _reach(tree, strategy, seat), strict=True):
                own = (level.seats == seat) & (level.infosets >= 0)
                weights[level.infosets[own]] = reach[own]
        # The trace keeps an infoset that no strategy reaches well defined.
        total += (weights[:, None] + 1e-30) * strategy
    blended: Array = total / total.sum(axis=1, keepdims=True)
    return blended


def _value(tree: Tree, strategy: Array, seat: int, responds: bool) -> float:
    """A seat's payoff, by backward induction. If it responds, it always takes the best action."""
    others_reach = _reach(tree, strategy, 1 - seat)
    values = tree.levels[-1].payoffs[:, seat]
    for depth in range(len(tree.levels) - 1, 0, -1):
        level, before = tree.levels[depth], tree.levels[depth - 1]
        chances, movers = _edge_chances(tree, strategy, depth)
        if responds:
            infosets = before.infosets[level.parents]
            infosets = infosets - infosets.min()
            gains = np.full((infosets.max() + 1, tree.game.action_count), -np.inf)
            gains[infosets, level.actions] = 0
            np.add.at(gains, (infosets, level.actions), others_reach[depth] * values)
            is_best = gains.argmax(axis=1)[infosets] == level.actions
            chances = np.where(movers == seat, is_best, chances)
        expected = np.bincount(level.parents, chances * values, len(before.seats))
        values = np.where(before.infosets < 0, before.payoffs[:, seat], expected)
    return float(values.mean())
