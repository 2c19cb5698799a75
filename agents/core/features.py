"""A description of each legal move, for a network to score or for a person to count."""

import functools
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias

import numpy as np

from pyragym.agents.core.shorthand import Shorthand
from pyragym.envs.compiled.bits import lowest_bit, union_of, union_table, without_lowest
from pyragym.envs.compiled.jit import Array, States, entry, inline, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import OwnState, State

Record: TypeAlias = Any  # a row of floats seen through `overlay`: its features are attributes


class Axis(NamedTuple):
    """What one index of a shaped feature means, and a label for each of its values."""

    phrase: str
    labels: tuple[str, ...]


def count_axis(phrase: str, least: int, most: int) -> Axis:
    return Axis(phrase, tuple(str(count) for count in range(least, most + 1)))


def capped_axis(phrase: str, least: int, cap: int) -> Axis:
    return Axis(phrase, (*count_axis(phrase, least, cap - 1).labels, f"{cap} or more"))


class Feature(NamedTuple):
    """One float, or an array with these axes. The phrase leaves out the scale of the value."""

    name: str
    phrase: str
    axes: tuple[Axis, ...] = ()

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype((np.float32, tuple(len(axis.labels) for axis in self.axes)))

    def phrases(self) -> list[str]:
        choices = [[f"{axis.phrase}: {label}" for label in axis.labels] for axis in self.axes]
        cells = ("; ".join(cell) for cell in itertools.product(*choices))
        return [f"{self.phrase} ({cell})" if cell else self.phrase for cell in cells]


class Group(NamedTuple):
    """Features about one subject, which the phrase names. Each is an attribute of the group."""

    name: str
    phrase: str
    fields: tuple[Feature, ...]

    @property
    def dtype(self) -> np.dtype[Any]:
        return record_dtype(self.fields)

    def phrases(self) -> list[str]:
        return [f"{self.phrase}: {phrase}" for part in self.fields for phrase in part.phrases()]


Fields: TypeAlias = tuple[Feature | Group, ...]


def record_dtype(fields: Fields) -> np.dtype[Any]:
    return np.dtype([(part.name, part.dtype) for part in fields], align=True)


def size_of(fields: Fields) -> int:
    return record_dtype(fields).itemsize // np.dtype(np.float32).itemsize


def overlay(fields: Fields) -> Callable[[Array], Record]:
    """A kernel that gives the front of a float32 row these names. The row may be longer."""
    dtype, size = record_dtype(fields), size_of(fields)

    @inline
    def as_record(row: Array) -> Record:
        return row[:size].view(dtype)[0]

    return as_record


class DescribedMoves(NamedTuple):
    """The legal moves of many views, in order of view and then of action."""

    features: Array
    rows: Array
    actions: Array


@dataclass(frozen=True)
class MoveFeatures(Generic[OwnState]):
    """A tier of a game's features. Saved weights name it, so a released one never changes."""

    name: str
    fields: Fields = field(compare=False, repr=False)  # too slow to hash at every cache look-up
    write: Callable[[OwnState, int, Array], None]  # a kernel: (view, legal action, zeroed row)
    # If so, `write` takes an aim of the shorthand too, and only value learning can use the tier.
    shorthand: Shorthand | None = None

    @functools.cached_property
    def size(self) -> int:
        return size_of(self.fields)

    def phrases(self) -> list[str]:
        """What each index of a row measures, in a card player's words."""
        return [phrase for part in self.fields for phrase in part.phrases()]

    def describe(self, views: States) -> DescribedMoves:
        count = int(np.bitwise_count(views["legal"]).sum())
        moves = DescribedMoves(
            np.zeros((count, self.size), np.float32),
            np.empty(count, np.int64),
            np.empty(count, np.int64),
        )
        _describer(self)(views, *moves)
        return moves


@functools.cache
def _describer(features: MoveFeatures) -> Callable[..., None]:
    write = features.write

    @entry
    def describe(views: States, out: Array, rows: Array, actions: Array) -> None:
        move = 0
        for row in range(len(views)):
            legal = views[row].legal
            while legal:
                rows[move], actions[move] = row, lowest_bit(legal)
                write(views[row], actions[move], out[move])
                legal = without_lowest(legal)
                move += 1

    return describe


def slot_axis(row_sizes: Iterable[int], phrase: str = "place, or its mirror image") -> Axis:
    """The slots of a layout, counted from the top left."""
    rows = enumerate(row_sizes, 1)
    return Axis(phrase, tuple(f"row {r} card {c + 1}" for r, size in rows for c in range(size)))


def mirror_table(row_sizes: Iterable[int]) -> Array:
    """For each slot, the one opposite it in its row."""
    rows = itertools.pairwise(itertools.accumulate(row_sizes, initial=0))
    return np.array([slot for first, end in rows for slot in reversed(range(first, end))])


def image_table(mirror: Array) -> Array:
    """For `is_mirror_first`."""
    return union_table(1 << mirror)


@inline
def is_mirror_first(images: Array, remaining: int) -> bool:
    return union_of(images, remaining) < remaining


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


MOVES = "moves"
_UNBOUNDED = float(np.finfo(np.float32).max)  # Gymnasium warns of an infinite bound


def move_encoding(family: Family, features: MoveFeatures) -> Encoding:
    """A row of features for each action, end to end. An illegal action's row is all zeros."""
    hide, write_move, size = family.hide, features.write, features.size

    @kernel
    def write_moves(state: State, seat: int, out: Array) -> None:
        view = copy_of(state)
        hide(view, seat)
        legal = view.legal if view.seat == seat else 0
        while legal:
            action, legal = lowest_bit(legal), without_lowest(legal)
            write_move(view, action, out[action * size : (action + 1) * size])

    fields = tuple(
        Field(f"action{action}", size, high=_UNBOUNDED, low=-_UNBOUNDED)
        for action in range(family.action_count)
    )
    return Encoding(fields, write_moves, MOVES)
