"""What a person can count at the table, from which `pyragym explain` makes its rules."""

from typing import NamedTuple

from pyragym.agents.core.features import Feature, MoveFeatures

MOST_COUNTABLES = 32  # in one game; compiled code keeps room for this many


class Flag(Feature):
    """A yes or no. Its phrase is a clause, where that of a count is a plural."""


class Habit(NamedTuple):
    """A kind of move at a table, to which rules give a frequency."""

    name: str  # of the flag that marks such moves
    order: str  # begins such a rule, as in "Call 40% of the time"
    aiming: str = ""  # begins the rule that picks among several, if it matters which


class Countables(NamedTuple):
    features: MoveFeatures  # plain whole numbers, with no scale and no axes
    terms: str  # explains the words of their phrases
    habits: tuple[Habit, ...] = ()  # a solitaire has none

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features.fields]

    def feature(self, name: str) -> Feature:
        found = self.features.fields[self.names.index(name)]
        assert isinstance(found, Feature)
        return found
