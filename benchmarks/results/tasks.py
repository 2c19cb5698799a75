"""The opponents, levels and positions of the benchmark's version 2."""

import itertools
import random
from collections.abc import Callable

import numpy as np
from depends import of_play
from measured import kept

import pyragym
from pyragym import seeds
from pyragym.envs.core.deals import LAST_DEAL
from pyragym.envs.games import Game
from pyragym.envs.updown.level_generator import random_level
from pyragym.eval.analysis.positions import GRADES, Position, find_positions, graded

# No command takes a number beyond LAST_DEAL, and no env deals one.
FIRST_DEALS = {"test": LAST_DEAL + 1, "validation": seeds.SUITES["validation"].start}
TRAINING_LEVELS = {"count": 200, "seed": 1, "most_cards": 16}
LEVELS, POSITIONS = 60, 84  # in each task


def _styles(*pairs: tuple[list[float], list[float]]) -> list[dict[str, list[float]]]:
    return [{"bluffs": bluffs, "calls": calls} for bluffs, calls in pairs]


# On average each table calls and bluffs about as often as leaves the other side indifferent, so a
# player gains only by telling its seats apart.
TABLES = {
    "habits": {
        "test": _styles(
            ([0.0, 0.0], [0.05, 0.05]),
            ([0.3, 0.3], [0.15, 0.15]),
            ([0.05, 0.05], [0.7, 0.7]),
            ([0.0, 0.0], [0.9, 0.9]),
        ),
        "validation": _styles(
            ([0.05, 0.05], [0.1, 0.1]),
            ([0.0, 0.0], [0.1, 0.1]),
            ([0.35, 0.35], [0.8, 0.8]),
            ([0.0, 0.0], [0.8, 0.8]),
        ),
    },
    "turncoats": {
        "test": _styles(
            ([0.0, 0.0], [0.05, 0.9]),
            ([0.0, 0.35], [0.9, 0.05]),
            ([0.35, 0.0], [0.05, 0.05]),
            ([0.0, 0.0], [0.8, 0.8]),
        ),
        "validation": _styles(
            ([0.3, 0.0], [0.1, 0.8]),
            ([0.0, 0.0], [0.8, 0.1]),
            ([0.0, 0.3], [0.1, 0.1]),
            ([0.05, 0.05], [0.85, 0.85]),
        ),
    },
    "grudges": {
        "test": _styles(
            ([0.0, 0.0], [0.05, 0.05, 0.95]),
            ([0.3, 0.3, 0.0], [0.05, 0.05, 0.1]),
            ([0.0, 0.0], [0.9, 0.9, 0.1]),
            ([0.1, 0.1], [0.8, 0.8, 0.8]),
        ),
        "validation": _styles(
            ([0.05, 0.05], [0.1, 0.1, 0.85]),
            ([0.0, 0.0], [0.1, 0.1, 0.05]),
            ([0.35, 0.35, 0.05], [0.8, 0.8, 0.15]),
            ([0.0, 0.0], [0.85, 0.85, 0.9]),
        ),
    },
}


def _larger(rng: random.Random) -> str:
    """Of the kind that is trained on, with 28 to 40 cards.

    Some lie face up and some face down, so that no seed of `random_levels` draws the same by luck.
    """
    while True:
        text = random_level(rng, 40)
        up, down = map(pyragym.make_game(text).options["layout"].count, "o?")
        if up + down >= 28 and min(up, down) >= 5:
            return text


def _scattered(rng: random.Random) -> str:
    """Each line has gaps of its own, where the training levels have regular rows."""
    while True:
        width, hidden, lines = rng.randint(6, 13), rng.choice([0, 0.5, 1]), []
        for _ in range(rng.randint(3, 7)):
            gaps = [rng.randint(0, 3), *rng.choices([2, 3, 4, 5], k=width)]
            columns = [column for column in itertools.accumulate(gaps) if column < width]
            marks = {column: "?" if rng.random() < hidden else "o" for column in columns}
            lines.append("".join(marks.get(column, " ") for column in range(max(columns) + 1)))
        if 17 <= (cards := len("".join(lines).replace(" ", ""))) <= 27:
            stock = round(cards * rng.uniform(0.5, 0.9))
            return "\n".join([*lines, f"stock: {stock}", f"wrap: {rng.random() < 0.5}", ""])


SHAPES: dict[str, Callable[[random.Random], str]] = {"larger": _larger, "scattered": _scattered}


@kept(lambda *_: of_play("level"))
def levels(shape: str, suite: str) -> dict[str, list[object]]:
    """The options of levels that `tips` wins at times, but not mostly. Others tell little."""
    rng, texts = random.Random(f"benchmark {shape} {suite}"), []
    while len(texts) < LEVELS:
        text = SHAPES[shape](rng)
        (tips,) = pyragym.evaluate(pyragym.make_game(text), "tips", 300, suite="validation")[
            "agents"
        ]
        texts += [text] * (0.05 <= tips["mean"] <= 0.6)
    return dict(pyragym.make_game(texts, name=[f"{shape}-{n}" for n in range(LEVELS)]).options)


def game_of(preset: str) -> Game:
    return (
        pyragym.random_levels(**TRAINING_LEVELS) if preset == "level" else pyragym.make_game(preset)
    )


@kept(lambda preset, _suite: of_play(preset))
def positions(preset: str, suite: str) -> list[list[object]]:
    """Each deal counts from the suite's first. The grades take turns, so that a few hold all."""
    game, first = game_of(preset), FIRST_DEALS[suite]
    # Apart from the deals that the other tracks play, in which an agent may have seen the cards.
    found = find_positions(game, itertools.count(first + 10**6))
    chosen = graded(game, _least_biased_by_place(list(itertools.islice(found, 3 * POSITIONS))))
    by_grade = ([each for each in chosen if each.grade == grade] for grade in GRADES)
    in_turn = itertools.chain(*zip(*by_grade, strict=True))
    return [[deal - first, *rest] for deal, *rest in in_turn]


def _least_biased_by_place(pool: list[Position]) -> list[Position]:
    """Drop those that most favour always taking the first move of the list, or always the last."""
    leads = np.array([np.take(each.values, [0, -1]) - np.mean(each.values) for each in pool])
    rows = list(range(len(pool)))
    while len(rows) > POSITIONS:
        rows.pop(np.linalg.norm(leads[rows].sum(axis=0) - leads[rows], axis=1).argmin())
    return [pool[row] for row in rows]
