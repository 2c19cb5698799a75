"""Exact NashConv beside OpenSpiel's, on one core: python benchmarks/exact_speed.py.

OpenSpiel gets the small game as a Gambit file, so that it runs in C++ and never calls Python.
"""

import resource
import time
import timeit
from collections.abc import Callable, Iterator
from typing import Any

import pyspiel
from timing import pin_to_one_core

import pyragym
from pyragym.agents.drinking.tree import public_tree
from pyragym.agents.neural.players import MoveScorer
from pyragym.agents.neural.shipped import shipped_network
from pyragym.eval.analysis.nash_conv import judge, strategy_of

SMALL, MEDIUM = "drinking-small", "drinking-medium"


def gambit_lines(state: Any, numbers: list[dict[str, int]]) -> Iterator[str]:
    if state.is_terminal():
        yield 't "" 1 "" {{ {} {} }}'.format(*state.returns())
        return
    if state.is_chance_node():
        outcomes = " ".join(f'"{each}" {chance:.17f}' for each, chance in state.chance_outcomes())
        yield f'c "" 1 "" {{ {outcomes} }} 0'
    else:
        own = numbers[state.current_player()]
        number = own.setdefault(state.information_state_string(), len(own) + 1)
        actions = " ".join(f'"{action}"' for action in state.legal_actions())
        yield f'p "" {state.current_player() + 1} {number} "" {{ {actions} }} 0'
    for action in state.legal_actions():
        yield from gambit_lines(state.child(action), numbers)


def best_time(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=5))


def small_game() -> None:
    lines = gambit_lines(pyragym.open_spiel_game(SMALL).new_initial_state(), [{}, {}])
    game = pyspiel.load_efg_game("\n".join(['EFG 2 R "" { "0" "1" }', *lines]))
    policy, tree = pyspiel.UniformRandomPolicy(game), public_tree(SMALL)
    strategy, _ = strategy_of(pyragym.make_agent("random", SMALL), tree)
    print(
        f"NashConv {pyspiel.nash_conv(game, policy):.12f} and {sum(judge(tree, strategy)[1]):.12f}"
    )
    theirs = best_time(lambda: pyspiel.nash_conv(game, policy))
    print(f"OpenSpiel, from a table: {theirs * 1e3:.0f} ms")
    for name, work in {
        "from a table": lambda: judge(tree, strategy),
        "asking an agent": lambda: pyragym.nash_conv(SMALL, "random"),
    }.items():
        ours = best_time(work)
        print(f"pyragym, {name}: {ours * 1e3:.1f} ms, {theirs / ours:.0f} times as fast")


def medium_game() -> None:
    began = time.perf_counter()
    print(f"{len(public_tree(MEDIUM)):,} infosets in {time.perf_counter() - began:.0f} s")
    agents = {
        "odds": "odds",
        "a move scorer": MoveScorer(
            "solid", pyragym.make_game(MEDIUM), shipped_network(pyragym.make_game(MEDIUM), "solid")
        ),
        "a heuristic": lambda view, _rng: dict.fromkeys(view.moves, 1),
    }
    for name, agent in agents.items():
        began = time.perf_counter()
        pyragym.nash_conv(MEDIUM, agent)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"{name}: {time.perf_counter() - began:.0f} s more, {peak:.1f} GB so far")


if __name__ == "__main__":
    pin_to_one_core()
    small_game()
    medium_game()
