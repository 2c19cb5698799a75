import numpy as np
import pytest

import pyragym
from pyragym.agents.drinking.strangers import Strangers
from pyragym.envs.drinking.state import CALL, CLAIMING, PASS, RESPONDING
from pyragym.eval.matches.play import turns_taken

GAME = pyragym.make_game("drinking-bluff")


def turns_of(styles):
    seats = [Strangers("strangers", GAME, styles), *[pyragym.make_agent("odds", GAME)] * 3]
    return turns_taken(GAME, seats, np.arange(300), 0)


def test_a_style_goes_by_the_row_until_the_claimer_is_caught():
    turns = turns_of([{"calls": [0.1, 0.2, 0.3], "bluffs": [0.4, 0.5]}])
    views, rows = turns.views, np.arange(len(turns.views))
    is_high, is_caught = views["row"] > 2, views["times_caught"][rows, views["turn"]] > 0
    calls = np.where(is_caught, 0.3, np.where(is_high, 0.2, 0.1))
    responds = views["phase"] == RESPONDING
    assert turns.probabilities[responds, CALL] == pytest.approx(calls[responds])
    assert len(set(calls[responds])) == 3

    flipped = views["pyramid"][rows, views["flip"]] // 4
    holds = (views["pictures"][:, 0] // 4 == flipped[:, None]).any(axis=1)
    passes, claims = np.where(holds, 0, np.where(is_high, 0.5, 0.6)), views["phase"] == CLAIMING
    assert turns.probabilities[claims, PASS] == pytest.approx(passes[claims])


def test_a_seat_keeps_one_style_through_a_game():
    turns = turns_of([{"bluffs": [0, 0], "calls": [rate, rate]} for rate in (0.1, 0.9)])
    responds = turns.views["phase"] == RESPONDING
    seen = set(zip(turns.rows[responds], turns.probabilities[responds, CALL], strict=True))
    assert len(seen) == len(set(turns.rows[responds]))
    assert np.mean([rate for _, rate in seen]) == pytest.approx(0.5, abs=0.08)
