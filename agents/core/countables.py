"""What a person can count at the table, from which `pyragym explain` makes its rules."""

from typing import NamedTuple

from pyragym.agents.core.features import Feature, MoveFeatures

MOST_COUNTABLES = 32  # in one game; compiled code keeps room for this many


class Flag(Feature):
    """A yes or no, whose phrase is a clause.

    In a solitaire, the phrase of a count is one of the things counted, to follow "for each". At a
    table it is a clause, with the thing counted in braces: "they have let {claim} go".
    """


class Habit(NamedTuple):
    """A kind of move at a table, to which rules give a frequency."""

    name: str  # of the flag that marks such moves
    order: str  # such as "call", in "Never call" and "Call 40% of the time"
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
