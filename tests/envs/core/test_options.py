"""A game is the same game wherever it is passed or stored."""

import itertools
import pickle

import gymnasium as gym
import pytest

import pyragym
from pyragym.envs.core.options import spell
from pyragym.envs.drinking.state import OBJECTIVES
from pyragym.envs.games import parse_game
from pyragym.envs.notation.replays import Replay, parse_replay
from support.games import SOLITAIRES, every_combination

TABLES = [
    (preset, {"mode": mode, "objective": objective, "players": 3})
    for preset, mode, objective in itertools.product(
        ("drinking-bluff", "drinking-quick", "drinking-memory"), ("quick", "bluff"), OBJECTIVES
    )
]
TABLES += [("drinking-quick", {"mode": "bluff", "recall": [1, 0.5, 0, 1]})]
TABLES += [("drinking-small", {"unit": "points"})]
ALONE = [(preset, rules) for preset in SOLITAIRES for rules in every_combination(preset)[::7]]


def test_every_option_survives_every_round_trip():
    for preset, rules in TABLES + ALONE:
        game = pyragym.make_game(preset, **rules)
        assert game.options.items() >= rules.items()
        env = pyragym.make_env(game, **({} if game.is_solitaire else {"opponents": "random"}))
        copies = [
            pyragym.make_game(game),
            pyragym.make_game(preset, **game.options),
            parse_game(preset, [f"{name}={spell(v)}" for name, v in game.changes.items()]),
            pickle.loads(pickle.dumps(game)),
            env.unwrapped.game,
            gym.make(env.spec).unwrapped.game,
            pyragym.make_agent("random", game).game,
            parse_replay(Replay(game, 0, ("a",) * game.players).to_line()).game,
        ]
        assert copies == [game] * len(copies)


def test_different_games_have_different_names():
    games = [pyragym.make_game(preset, **rules) for preset, rules in TABLES]
    assert len({str(game) for game in games}) == len(games)


@pytest.mark.parametrize("objective", ["net", "titles"])
def test_an_evaluation_pays_by_the_objective_that_it_was_given(objective):
    rules = {"mode": "quick", "objective": objective}
    result = pyragym.evaluate(pyragym.make_game("drinking-bluff", **rules), "spread", 50)
    (row,) = result["agents"]
    assert result["options"]["objective"] == objective
    assert (row["mean"] == pytest.approx(row["given"] - row["drunk"])) == (objective == "net")
