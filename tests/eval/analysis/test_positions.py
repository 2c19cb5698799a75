import json

import numpy as np
import pytest

import pyragym
from pyragym.agents.drinking.exact_values import exact_values
from pyragym.agents.seating import Seating
from pyragym.agents.text.replies import read_move
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.eval.analysis.positions import GRADES, Position, find_positions
from pyragym.seeds import TRAINING
from support.cli import cli, cli_error

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize("other", ["cfr", "odds"])
def test_values_at_a_table_add_up_to_the_best_response_of_the_public_tree(other):
    game = pyragym.make_game("drinking-small")
    agent = pyragym.make_agent(other, game)
    # The first seat's card is of the flipped rank in one deal of five.
    views = game.views(game.deal(range(50)))
    holds = views["pictures"][:, 0, 0] // 4 == views["pyramid"][:, 0] // 4
    rows = holds.argmax(), holds.argmin()
    best = [exact_values(agent, views[[row]])[game.masks(views)[row]].max() for row in rows]
    expected = pyragym.nash_conv(game, agent)["best_responses"][0]
    assert np.dot(best, [0.2, 0.8]) == pytest.approx(expected)


def test_a_later_value_weighs_each_hand_by_the_moves_that_it_has_made():
    game = pyragym.make_game("drinking-small")
    states = game.deal(range(50))
    states = states[states["hands"][:, 1, 0] // 4 != states["pyramid"][:, 0] // 4][:1]
    view = game.views(game.after(states, 1))  # the second seat faces a claim, and lacks the rank

    def gain_by_calling(other):
        drink, call = exact_values(pyragym.make_agent(other, game), view)[game.masks(view)[0]]
        return call - drink

    # An honest claim is proved, and one of the liar's four is. Neither ever calls.
    assert gain_by_calling("honest") == pytest.approx(-1)
    assert gain_by_calling("liar") > 0.75 * 3 - 0.25 * 1 - 1e-9


@pytest.mark.slow
def test_a_solitaires_values_are_the_chances_that_perfect_play_reaches():
    game = pyragym.make_game("golf")
    found = find_positions(game, TRAINING)
    position = next(p for p in found if 0.3 < max(p.values) < 0.8 and len(p.moves) > 36)
    view = game.views(position.history(game)[-1])
    action = np.flatnonzero(game.masks(view)[0])[np.argmax(position.values)]
    keys = keys_from_seed(0, 300)
    worlds = game.after(game.resample(view.repeat(len(keys)), keys), action)
    seats = np.zeros((len(keys), 1), np.int64)
    wins = Seating(game, [pyragym.make_agent("optimal", game)], seats, keys[:, None]).play_out(
        worlds
    )
    assert wins.mean() == pytest.approx(max(position.values), abs=0.08)


@pytest.mark.parametrize("preset", ["golf", "drinking-small"])
def test_an_exported_line_has_a_prompt_and_a_best_move_from_a_training_deal(preset, here):
    assert cli("positions", preset, "out.jsonl", "--count", 6, "--tips").status == 0
    lines = [json.loads(line) for line in (here / "out.jsonl").read_text().splitlines()]
    assert sorted(line["grade"] for line in lines) == sorted(GRADES * 2)
    game = pyragym.make_game(preset)
    for line in lines:
        view = game.views(Position(line["deal"], line["moves"], ()).history(game)[-1])
        legal = np.flatnonzero(game.masks(view)[0]).tolist()
        values = dict(zip(legal, line["values"].values(), strict=True))
        assert values[read_move(game, view[0], line["completion"])] == max(values.values())
        assert np.ptp([*values.values()]) >= 0.1 and line["deal"] in TRAINING
        assert "Tips:" in line["prompt"] and "\n".join(line["values"]) in line["prompt"]
    assert "already exists" in cli_error("positions", preset, "out.jsonl")


def test_a_game_without_such_positions_is_refused(here, monkeypatch):
    assert "use drinking-small" in cli_error("positions", "drinking-bluff", "out.jsonl")
    monkeypatch.setattr("pyragym.eval.analysis.positions._PATIENCE", 5)
    (here / "tiny.txt").write_text("o o\n")
    assert "too few positions" in cli_error("positions", "tiny.txt", "out.jsonl", "--count", 1)
    assert not (here / "out.jsonl").exists()
