"""The example levels, from the easiest to the hardest, and the stars that a win on one earns."""

import functools
import itertools
from importlib import resources

from pyragym.envs.games import Game, drawn_level

# By the share of its winnable deals that `tips` wins, as measured for the results page.
NAMES = [
    "funnels",
    "diamond",
    "stairs",
    "towers",
    "field",
    "wall",
    "sea",
    "gates",
    "twin-peaks",
    "castle",
]


@functools.cache
def level(name: str) -> Game:
    return drawn_level(_text_of(name), name)


def description(name: str) -> str:
    """The comment that opens its file."""
    return _text_of(name).splitlines()[0].removeprefix("# ")


def _text_of(name: str) -> str:
    return resources.files("pyragym").joinpath("levels", f"{name}.txt").read_text("utf-8")


def rung_of(game: Game) -> str | None:
    """The level that has these very rules, if any."""
    return next((name for name in NAMES if level(name).rules == game.rules), None)


def after(name: str) -> str | None:
    return dict(itertools.pairwise(NAMES)).get(name)


def stars_for_a_win(had_hints: bool, had_foresight: bool) -> int:
    """Foresight is an undo, or a deal that was played or watched before."""
    return 1 if had_hints else 2 if had_foresight else 3
