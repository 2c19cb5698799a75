"""The two kinds of rule, and their wording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyragym.agents.core.countables import Countables, Flag, Habit

MOST_RULES = 12


@dataclass(frozen=True, kw_only=True)
class Points:
    """The move with the most points is made. At a table, they only pick among a habit's moves."""

    feature: str
    points: int
    habit: str | None = None


@dataclass(frozen=True, kw_only=True)
class Frequency:
    """Of a habit's rules, the first whose conditions all hold applies."""

    habit: str
    at_least: Mapping[str, int]  # by feature
    frequency: float


Rule = Points | Frequency


def instructions(countables: Countables) -> str:
    if countables.habits:
        method = "Of the rules for one kind of move, follow the first that fits."
    else:
        method = "Give each legal move these points, and make one of those with the most."
    return f"{method} {countables.terms}"


def sentences(rules: Sequence[Rule], countables: Countables) -> list[str]:
    habits = {habit.name: habit for habit in countables.habits}
    narrowed = {rule.habit for rule in rules if isinstance(rule, Frequency) and rule.at_least}

    def sentence(rule: Rule) -> str:
        if isinstance(rule, Frequency):
            return _tell_frequency(rule, habits[rule.habit], countables, rule.habit in narrowed)
        feature = countables.feature(rule.feature)
        if rule.habit:
            end = "highest" if rule.points > 0 else "lowest"
            return f"{habits[rule.habit].aiming} where the {feature.phrase} come {end}."
        link = "if" if isinstance(feature, Flag) else "for each of the"
        return f"{rule.points:+d} {link} {feature.phrase}."

    return [sentence(rule) for rule in rules]


def _tell_frequency(rule: Frequency, habit: Habit, countables: Countables, has_others: bool) -> str:
    def condition(name: str, least: int) -> str:
        feature = countables.feature(name)
        is_flag = isinstance(feature, Flag)
        return feature.phrase if is_flag else f"the {feature.phrase} come to {least} or more"

    order = f"{habit.order} {rule.frequency:.0%} of the time"
    if not rule.at_least:
        return f"{order} otherwise." if has_others else f"{order}."
    conditions = (condition(name, least) for name, least in rule.at_least.items())
    return f"{order} if {', and '.join(conditions)}."
