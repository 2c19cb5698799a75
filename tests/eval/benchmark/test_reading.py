import numpy as np
import pytest

import pyragym
from pyragym.agents import Agent, TextAgent
from pyragym.eval.benchmark.suite import load_suite
from pyragym.eval.benchmark.trials import answer_positions
from support.cli import cli_json

pytestmark = pytest.mark.usefixtures("here")


def reading(agent, **keywords):
    return pyragym.benchmark(agent, tracks=["reading"], **keywords)


def test_random_scores_zero_and_an_exact_player_one():
    result = reading("random")
    assert [row["score"] for row in result["tasks"]] == pytest.approx([0] * 6, abs=1e-5)
    assert (result["low"], result["high"]) == pytest.approx((0, 0), abs=1e-5)
    task = load_suite().tasks["read-black-hole"]
    optimal = pyragym.make_agent("optimal", task.game)
    outcome = answer_positions(optimal, task.game, task.positions, 0)
    assert (outcome.raw, outcome.grades) == (0, [1, 1, 1])


@pytest.mark.parametrize("place", [0, -1])
def test_one_place_in_the_list_of_moves_gains_next_to_nothing(place):
    def ask(prompt):
        return prompt.split("Legal moves:\n")[1].split("\n\n")[0].splitlines()[place]

    result = reading(lambda game: TextAgent(ask, game, "by place"))
    assert result["score"] < 0.05
    assert all(row["score"] < 0.15 and not row["illegal_moves"] for row in result["tasks"])


def test_a_model_takes_only_this_track_with_one_call_a_position(chat_server):
    result = cli_json("benchmark", "openai:filtered:tips=true", "--steps", 0, "--uses", "none")
    assert [row["track"] for row in result["tracks"]] == ["reading"] and len(chat_server) == 504
    assert result["citable"] and result["uses"] == ["teacher"]
    for row, task in zip(result["tasks"], load_suite().tasks_of("reading"), strict=True):
        worst = np.mean([np.ptp(position.values) for position in task.positions])
        assert row["raw"] == pytest.approx([worst]) and row["illegal_moves"] == 84


def test_an_agent_that_remembers_is_shown_its_own_earlier_turns():
    class Counting(Agent):
        def initial_memory(self, games):
            return np.zeros(games, int)

        def decide(self, views, keys, memory):
            self.counts, masks = memory.tolist(), self.game.masks(views)
            return masks / masks.sum(axis=1, keepdims=True), None, memory + 1

    for name in ("read-golf", "read-drinking-small"):
        task = load_suite().tasks[name]
        agent, positions = Counting("counting", task.game), task.positions[:9]
        answer_positions(agent, task.game, positions, 0)
        seats = [[state["seat"][0] for state in each.history(task.game)] for each in positions]
        assert agent.counts == [each.count(each[-1]) - 1 for each in seats]
