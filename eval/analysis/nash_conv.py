"""How exploitable a policy is on a small game of two players, exactly.

Nearly all the time goes into asking the agent. The tests check the best responses against
OpenSpiel's.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent, Memory, checked_decision
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.core.tree import PublicTree, actions_of
from pyragym.agents.families import agents_for
from pyragym.agents.provenance import provenance
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.errors import UserError
from pyragym.envs.files import printable
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval.blocks import Block, Table
from pyragym.eval.results import Progress, Result, no_progress

SAMPLES = 100  # for each infoset, of an agent that draws at random and does not say how


class Exploitability(NamedTuple):
    nash_conv: float  # what the two seats together would gain by switching to a best response
    values: list[float]  # each seat's payoff, with the agent in both
    best_responses: list[float]  # each seat's payoff as a best response
    exact: bool


class ExactExploit(Result):
    """The JSON of `pyragym exploit` on a small game, which prints as its table."""

    def blocks(self) -> list[Block]:
        sampled = (
            f"an overestimate from {SAMPLES} draws for each information set; have the agent return "
            "probabilities for the exact figure"
        )
        table = [["seat", "value", "best response"]]
        for seat, payoffs in enumerate(zip(self["values"], self["best_responses"], strict=True)):
            table.append([str(seat), *(f"{payoff:+.4f}" for payoff in payoffs)])
        heading = f"{printable(self['agent'])} on {self['game']}: NashConv {self['nash_conv']:.4f}"
        return [f"{heading} ({'exact' if self['exact'] else sampled})", Table(table)]


def nash_conv(
    game: GameLike, agent: Any, *, seed: int = 0, progress: Progress = no_progress, **rules: Any
) -> ExactExploit:
    """Work out what the two players would gain by each switching to a best response.

    Args:
        game: "drinking-small" or "drinking-medium".
        agent: The one in both seats: anything that `make_agent` takes.
        seed: Seeds the agent's draws, if it does not state its probabilities.
        progress: Called now and then with the share done, and a line of status.
        rules: Options to change. Only `unit` can.

    Returns:
        The JSON of `pyragym exploit` on these games as a dict, which prints as its table.

    Example:
        print(pyragym.nash_conv("drinking-small", "odds")["nash_conv"])
    """
    game = make_game(game, **rules)
    player = make_agent(agent, game)
    found = exploitability(game, player, seed, progress)
    gain = found.nash_conv / 2  # as elsewhere, the mean over the seats
    return ExactExploit(
        game=game.preset,
        agent=player.name,
        **found._asdict(),
        gain=gain,
        responses=[{"name": "best response", "gain": gain}],
        provenance=provenance([game], [player]),
    )


def is_exactly_solvable(game: Game) -> bool:
    return agents_for(game).analysis.equilibrium(game) is not None


def exploitability(
    game: Game, agent: Agent, seed: int = 0, progress: Progress = no_progress
) -> Exploitability:
    equilibrium = agents_for(game).analysis.equilibrium(game)
    if equilibrium is None:
        raise UserError(f"{game} is too large for an exact analysis; use drinking-medium")
    tree = equilibrium.tree()
    strategy, exact = strategy_of(agent, tree, seed, progress)
    values, best = judge(tree, strategy)
    return Exploitability(sum(best) - sum(values), values, best, exact)


def judge(tree: PublicTree, strategy: Array) -> tuple[list[float], list[float]]:
    """Each seat's payoff under a strategy, and as a best response to it."""
    payoffs = tree.payoffs_against(tree.plan(strategy))
    return tree.values(payoffs, strategy)[-2:].tolist(), tree.best_values(payoffs)[-2:].tolist()


def strategy_of(
    agent: Agent, tree: PublicTree, seed: int = 0, progress: Progress = no_progress
) -> tuple[Array, bool]:
    """The chance of each choice in each infoset, and whether that is exact or sampled."""
    if mixture := agent.secret_mixture():
        # One strategy plays like an even draw among several, made once a game (Kuhn, 1953).
        plans = (tree.plan(strategy_of(part, tree, seed)[0]) for part in mixture)
        return tree.strategy_from(functools.reduce(np.add, plans)), True
    keys = keys_from_seed(seed, SAMPLES)
    strategy, exact = _ask(agent, tree, keys[:2], lambda share: progress(share, "asking"))
    if not exact:
        strategy, _ = _ask(agent, tree, keys, lambda share: progress(share, "sampling"))
    return strategy, exact


def _ask(
    agent: Agent, tree: PublicTree, keys: Array, on_share: Callable[[float], None]
) -> tuple[Array, bool]:
    """The mean of its answers with each of these keys, and whether they all agree."""
    totals, agree = np.zeros((len(tree), 2)), True
    memories, first = [_Memories(agent, tree) for _ in keys], 0
    for depth, views in tree.walk():
        on_share(first / len(tree))
        rows, first = np.arange(first, first + len(views)), first + len(views)
        answers = []
        for key, memory in zip(keys, memories, strict=True):
            try:
                decision = checked_decision(
                    agent, views, random_bits(key, rows), memory.before(rows)
                )
            except AgentFailure as failure:
                raise failure.located(tree.game, views) from failure.__cause__
            memory.keep(depth, rows, decision.memory)
            answers.append(decision.probabilities)
        agree = agree and all(np.array_equal(answers[0], other) for other in answers[1:])
        total = functools.reduce(np.add, answers)
        _require_legal(agent, views, total)
        totals[rows] = np.take_along_axis(total, actions_of(views), axis=1)
    return tree.strategy_from(totals.ravel()), agree


def _require_legal(agent: Agent, views: States, probabilities: Array) -> None:
    forbidden = (probabilities > 0) & ~agent.game.masks(views)
    if forbidden.any():
        row, action = np.argwhere(forbidden)[0]
        raise UserError(
            f"{agent.name} chose action {action} in seat {views[row].seat}, which its mask forbids"
        )


class _Memories:
    """An agent's, after the latest infosets of each depth. A walk needs no older ones again."""

    def __init__(self, agent: Agent, tree: PublicTree) -> None:
        self._tree, self._kept, self._counts = tree, agent.initial_memory(1), [1]
        self._places = np.zeros(len(tree) + 1, np.int64)  # an empty sequence finds the new memory

    def before(self, infosets: Array) -> Memory:
        if self._kept is None:
            return None
        return self._kept[self._places[self._tree.earlier[infosets] // 2]]

    def keep(self, depth: int, infosets: Array, memory: Memory) -> None:
        if self._kept is None:
            return
        self._counts[depth + 1 :] = [len(infosets)]
        first, stop = sum(self._counts[:-1]), sum(self._counts)
        if stop > len(self._kept):
            self._kept = np.resize(self._kept, (2 * stop, *self._kept.shape[1:]))
        self._kept[first:stop], self._places[infosets] = memory, range(first, stop)
