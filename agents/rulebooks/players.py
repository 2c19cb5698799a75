"""Playing by a list of rules, such as those that ship as `learned-tips`."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, check_fit
from pyragym.agents.core.features import MOST_COUNTABLES, Countables, DescribedMoves, MoveFeatures
from pyragym.agents.core.kernel_agent import KernelAgent, Shortlist, keep_best
from pyragym.agents.families import agents_for, countables_for, why_no_tips
from pyragym.agents.rulebooks.rules import Frequency, Points, Rule
from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, States, kernel
from pyragym.envs.compiled.stack import scratch
from pyragym.envs.core.state import State
from pyragym.envs.games import Game, make_game
from pyragym.envs.stored import read_json


def rules_agent(name: str, game: Game, rules: Sequence[Rule]) -> Agent:
    countables = countables_for(game)
    if countables.habits:
        return HabitAgent(name, game, rules)
    return KernelAgent(name, game, _most_points(countables.features), _points(rules, countables))


def _points(rules: Sequence[Rule], countables: Countables, habit: str | None = None) -> Array:
    points = np.zeros(countables.features.size)
    for rule in rules:
        if isinstance(rule, Points) and rule.habit == habit:
            points[countables.names.index(rule.feature)] = rule.points
    return points


@functools.cache
def _most_points(features: MoveFeatures) -> Shortlist:
    if features.size > MOST_COUNTABLES:
        raise ValueError(f"a game may have {MOST_COUNTABLES} countables, not {features.size}")
    write = features.write

    @kernel
    def score(view: State, action: int, points: Array) -> float:
        counts, total = scratch(MOST_COUNTABLES, np.float32), 0.0
        write(view, action, counts)
        for index in range(len(points)):
            total += points[index] * counts[index]
        return total

    @kernel
    def shortlist_by_points(view: State, points: Array) -> int:
        best, tied, legal = -np.inf, 0, view.legal
        while legal:
            action, legal = lowest_bit(legal), without_lowest(legal)
            best, tied = keep_best(best, tied, score(view, action, points), action)
        return tied

    return shortlist_by_points


def even_shares(rows: Array, is_picked: Array) -> Array:
    """For each move, its share if each view's picked moves split 1 between them."""
    shares: Array = is_picked / np.maximum(np.bincount(rows, is_picked), 1)[rows]
    return shares


def shares_of_highest(rows: Array, scores: Array) -> Array:
    """The same for each view's highest scores. A move at minus infinity is never picked."""
    highest = np.full(rows.max(initial=0) + 1, -np.inf)
    np.maximum.at(highest, rows, scores.astype(float))
    return even_shares(rows, (scores == highest[rows]) & (scores > -np.inf))


class HabitAgent(Agent):
    """Picks a habit's move by points, and makes it at its frequency; or else a move of no habit."""

    thread_safe = True

    def __init__(self, name: str, game: Game, rules: Sequence[Rule]) -> None:
        super().__init__(name, game)
        self.rules = rules

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        countables = countables_for(self.game)
        moves = countables.features.describe(views)
        chances, is_plain = np.zeros(len(moves.rows)), np.ones(len(moves.rows), bool)
        for habit in countables.habits:
            is_habit = moves.features[:, countables.names.index(habit.name)] > 0
            points = moves.features @ _points(self.rules, countables, habit.name)
            shares = shares_of_highest(moves.rows, np.where(is_habit, points, -np.inf))
            chances += shares * self._frequencies(habit.name, moves, countables.names)
            is_plain &= ~is_habit
        has_none_plain = np.bincount(moves.rows, is_plain) == 0
        rest = np.maximum(1 - np.bincount(moves.rows, chances), 0)[moves.rows]
        chances += rest * even_shares(moves.rows, is_plain | has_none_plain[moves.rows])
        probabilities = np.zeros((len(views), self.game.action_count))
        probabilities[moves.rows, moves.actions] = chances
        return Decision(probabilities)

    def _frequencies(self, habit: str, moves: DescribedMoves, names: list[str]) -> Array:
        frequencies = np.zeros(len(moves.rows))
        for rule in reversed(self.rules):  # so that the first that fits is written last
            if isinstance(rule, Frequency) and rule.habit == habit:
                counts = moves.features[:, [names.index(name) for name in rule.at_least]]
                frequencies[(counts >= list(rule.at_least.values())).all(axis=1)] = rule.frequency
        return frequencies


LEARNED_TIPS = "learned-tips"


@dataclass(frozen=True)
class Rulebook:
    """PRESET.json."""

    command: str
    rules: list[Rule]


def rules_file(game: Game) -> Path:
    shipped = agents_for(game).shipped
    assert shipped, f"{game} ships no rules"
    return shipped.folder / "rules" / f"{shipped.rules(game)}.json"


def has_learned_tips(game: Game) -> bool:
    ships_files = agents_for(game).shipped is not None
    return ships_files and rules_file(game).exists() and not why_no_tips(game)


def shipped_rules(game: Game) -> list[Rule]:
    return read_json(rules_file(game), Rulebook, newest_format=1).rules


def learned_tips_agent(game: Game) -> Agent:
    learned_on = make_game(rules_file(game).stem)
    check_fit(LEARNED_TIPS, learned_on.preset, learned_on.options, game)
    agent = rules_agent(LEARNED_TIPS, game, shipped_rules(game))
    agent.source_file = rules_file(game)
    return agent
