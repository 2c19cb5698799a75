"""The two kinds of rule, and their wording."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pyragym.agents.core.features import Countables, Feature, Flag, Habit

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
        method = "For each kind of move, follow the first rule that applies."
    else:
        method = "Score each legal move by these rules, and make a move with the highest score."
    return f"{method} {countables.terms}"


def sentences(rules: Sequence[Rule], countables: Countables) -> list[str]:
    habits = {habit.name: habit for habit in countables.habits}
    narrowed = {rule.habit for rule in rules if isinstance(rule, Frequency) and rule.at_least}

    def sentence(rule: Rule) -> str:
        if isinstance(rule, Frequency):
            return _tell_frequency(rule, habits[rule.habit], countables, rule.habit in narrowed)
        feature = countables.feature(rule.feature)
        if rule.habit:
            return _tell_aim(rule, habits[rule.habit], feature)
        verb = "Add" if rule.points > 0 else "Subtract"
        link = "if" if isinstance(feature, Flag) else "for each"
        return f"{verb} {abs(rule.points)} {link} {feature.phrase}."

    return [sentence(rule) for rule in rules]


def _tell_aim(rule: Points, habit: Habit, feature: Feature) -> str:
    who = feature.phrase.replace("they have", "who has")
    if isinstance(feature, Flag):
        return f"{habit.aiming} {'at' if rule.points > 0 else 'away from'} a player {who}."
    most, often = ("most", "most") if rule.points > 0 else ("fewest", "least")
    superlative = _fill_in(who, f"{often} often", lambda thing: f"the {most} {thing}s")
    return f"{habit.aiming} at the player {superlative}."


def _tell_frequency(rule: Frequency, habit: Habit, countables: Countables, has_others: bool) -> str:
    order = f"{habit.order} {rule.frequency:.0%} of the time"
    if rule.frequency in (0, 1):
        order = f"{'always' if rule.frequency else 'never'} {habit.order}"
    conditions = [_at_least(countables.feature(name), n) for name, n in rule.at_least.items()]
    if conditions:
        return f"{order.capitalize()} if {', and '.join(conditions)}."
    return f"Otherwise, {order}." if has_others else f"{order.capitalize()}."


def _at_least(feature: Feature, least: int) -> str:
    times = {1: "once", 2: "twice"}.get(least, f"{least} times")
    things = "one {}" if least == 1 else f"{least} {{}}s"
    return _fill_in(feature.phrase, f"at least {times}", f"at least {things}".format)


def _fill_in(phrase: str, times: str, things: Callable[[str], str]) -> str:
    """Put an amount in place of the thing in braces."""
    return re.sub(
        r"\{(\w+)\}", lambda found: times if found[1] == "time" else things(found[1]), phrase
    )
