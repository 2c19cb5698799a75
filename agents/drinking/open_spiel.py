"""The small game in OpenSpiel, by way of Gambit's .efg text."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyragym.agents.core.tree import Tree
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import import_extra


def _pyspiel() -> Any:
    return import_extra("pyspiel", "open-spiel")


def to_efg(tree: Tree) -> str:
    """Situations and actions are named by their numbers here."""
    children: list[list[list[int]]] = [[[] for _ in level.seats] for level in tree.levels]
    for depth, level in enumerate(tree.levels[1:]):
        for child, parent in enumerate(level.parents.tolist()):
            children[depth][parent].append(child)
    # Each player's information sets are numbered from 1, in order of appearance.
    numbers: list[dict[int, int]] = [{}, {}]

    def lines(depth: int, node: int) -> Iterator[str]:
        level = tree.levels[depth]
        infoset, seat = int(level.infosets[node]), int(level.seats[node])
        if infoset < 0:
            yield f't "" 1 "" {{ {level.payoffs[node, 0]} {level.payoffs[node, 1]} }}'
            return
        number = numbers[seat].setdefault(infoset, len(numbers[seat]) + 1)
        actions = " ".join(f'"{a}"' for a in tree.levels[depth + 1].actions[children[depth][node]])
        yield f'p "" {seat + 1} {number} "{infoset}" {{ {actions} }} 0'
        for child in children[depth][node]:
            yield from lines(depth + 1, child)

    deals = range(len(tree.levels[0].seats))
    chances = " ".join(f'"deal{deal}" 1/{len(deals)}' for deal in deals)
    head = [f'EFG 2 R "{tree.game}" {{ "seat0" "seat1" }}', f'c "" 1 "" {{ {chances} }} 0']
    return "\n".join([*head, *(line for deal in deals for line in lines(0, deal))]) + "\n"


class SpielGame:
    """The loaded game, with the map between its information states and our infosets."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.game = _pyspiel().load_efg_game(to_efg(tree))
        # OpenSpiel's action ids do not follow the labels, so read each label back.
        self.infosets: dict[str, tuple[int, dict[int, int]]] = {}
        pending = [self.game.new_initial_state()]
        while pending:
            state = pending.pop()
            actions = state.legal_actions()
            if state.is_player_node():
                name = state.information_state_string()
                ours = {action: int(state.action_to_string(action)) for action in actions}
                self.infosets[name] = int(name.rsplit("-", 1)[1]), ours
            pending += [state.child(action) for action in actions]

    def nash_conv(self, strategy: Array) -> float:
        table = {
            name: [(theirs, strategy[infoset, ours]) for theirs, ours in actions.items()]
            for name, (infoset, actions) in self.infosets.items()
        }
        return float(_pyspiel().nash_conv(self.game, table))


def solve_by_cfr_plus(tree: Tree, iterations: int) -> Array:
    """The average strategy, as [infoset, action]."""
    spiel = SpielGame(tree)
    solver = _pyspiel().CFRPlusSolver(spiel.game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    strategy = np.zeros((len(tree.views), tree.game.action_count))
    for name, chances in solver.tabular_average_policy().policy_table().items():
        infoset, actions = spiel.infosets[name]
        for theirs, chance in chances:
            strategy[infoset, actions[theirs]] = chance
    return strategy
