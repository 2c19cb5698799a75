"""People's own subclasses of `Agent`."""

import threading

import numpy as np
import pytest
import torch

import pyragym
from pyragym.agents import Agent, BatchPolicy, Heuristic
from pyragym.agents.built_in import named_agents
from pyragym.agents.core.family import Sizes
from pyragym.envs.plug_ins import PRESETS
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.eval.matches import deals, play
from pyragym.eval.workers import count_workers
from support.games import any_legal_each, change_agents


class Dice(Agent):
    def __init__(self, game, name="dice", **attributes):
        super().__init__(name, game)
        self.rng, self.threads = np.random.default_rng(0), set()
        vars(self).update(attributes)

    def act(self, views, keys):
        self.threads.add(threading.get_ident())
        return any_legal_each(self.game.masks(views), self.rng)


class First(Dice):
    def act(self, views, keys):
        return self.game.masks(views).argmax(axis=1)


def test_an_agent_with_its_own_generator_scores_the_same_on_any_number_of_workers(monkeypatch):
    monkeypatch.setattr(play, "CHUNK", 50)
    agents = [Dice("tripeaks"), Dice("tripeaks")]
    one, four = (
        pyragym.evaluate("tripeaks", agent, 1000, workers=workers)["agents"][0]["cards_left"]
        for agent, workers in zip(agents, (1, 4), strict=True)
    )
    assert one == four and len(agents[1].threads) == 1


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.filterwarnings("ignore:learned-tips was trained with")
def test_every_built_in_agent_uses_every_worker(preset):
    game = pyragym.make_game(preset)
    assert count_workers(4, [make(game) for make in named_agents(game).values()]) == 4


def test_only_our_solving_agents_get_fewer_deals(monkeypatch):
    change_agents(monkeypatch, "tripeaks", deals=Sizes(evaluation=30))
    monkeypatch.setattr(deals, "SOLVER_DEALS", 5)
    agents = [Dice("tripeaks", planner="mine"), "search:1", "clairvoyant"]
    assert [pyragym.evaluate("tripeaks", agent)["deals"] for agent in agents] == [30, 5, 5]


def test_an_agent_may_be_called_cfr():
    mine = Dice("drinking-bluff", "cfr")
    assert pyragym.make_agent(mine, "drinking-bluff") is mine
    with pytest.raises(pyragym.UserError, match="cfr plays only drinking-small"):
        pyragym.make_agent(pyragym.make_agent("cfr", "drinking-small"), "drinking-bluff")


@pytest.mark.xdist_group("small game")
@pytest.mark.parametrize("name", ["mixture", "probabilities"])
def test_an_attributes_name_does_not_change_how_an_agent_is_analysed(name):
    plain, named = First("drinking-small"), First("drinking-small", **{name: [0.5, 0.5]})
    assert exploitability(named.game, named) == exploitability(plain.game, plain)


def test_a_game_may_be_given_by_its_name():
    class Plain(Agent):
        act = First.act

    agents = [
        BatchPolicy(lambda _, masks: masks.argmax(axis=1), "tripeaks"),
        Heuristic(lambda view, _: view.moves[0], "tripeaks"),
        Plain("plain", "tripeaks"),
    ]
    rows = pyragym.evaluate("tripeaks", agents, 20)["agents"]
    assert len({row["cards_left"] for row in rows}) == 1


class Unready(First):
    def __init__(self):
        pass


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: BatchPolicy(print, "tripeak"), "did you mean 'tripeaks'"),
        (lambda: BatchPolicy("tripeaks", print), "a function of"),
        (lambda: Heuristic("tips", "tripeaks"), "a function of"),
        (Unready, "must call super"),
        (lambda: BatchPolicy(lambda _, masks: (masks.argmax(1), None), "tripeaks"), "this tuple"),
    ],
)
def test_a_mistake_in_making_an_agent_gets_a_clear_error(make, message):
    with pytest.raises(pyragym.UserError, match=message):
        pyragym.evaluate("tripeaks", make(), 5)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.int8])
def test_probabilities_may_be_a_tensor_of_any_precision(dtype):
    def even(_observations, masks):
        return torch.ones(masks.shape, dtype=dtype, requires_grad=dtype.is_floating_point)

    plain = BatchPolicy(lambda _, masks: masks, "tripeaks")
    rows = pyragym.evaluate("tripeaks", [BatchPolicy(even, "tripeaks"), plain], 20)["agents"]
    assert rows[0]["cards_left"] == rows[1]["cards_left"]


@pytest.mark.parametrize(
    "weight",
    [np.int8(100), np.uint8(128), np.int64(2**62), np.float16(6e4), 1e308, 10**400],
    ids=lambda weight: type(weight).__name__,
)
def test_even_weights_are_even_however_large(weight):
    def heuristic_with(weight):
        return lambda view, _rng: dict.fromkeys(view.moves, weight)

    agents = [heuristic_with(1), heuristic_with(weight)]
    if not isinstance(weight, int):  # that one fits no array
        agents.append(BatchPolicy(lambda _, masks: np.full(masks.shape, weight), "tripeaks"))
    rows = pyragym.evaluate("tripeaks", agents, 20)["agents"]
    assert {(row["cards_left"], row["illegal_moves"]) for row in rows} == {
        (rows[0]["cards_left"], 0)
    }


def test_an_agent_that_decides_is_handed_its_own_memory_of_each_game_and_seat():
    class Remembering(Agent):
        def initial_memory(self, games):
            return np.zeros((games, 2), np.uint64)

        def decide(self, views, keys, memory):
            turns, last_keys = memory.T
            assert (last_keys == keys * (turns > 0)).all()
            seen.append(turns.max())
            return self.game.masks(views), None, np.stack([turns + 1, keys], axis=1)

    seen, agent = [], Remembering("remembering", "drinking-bluff")
    rows = pyragym.evaluate(agent.game, [agent, "random"], 9, against=agent)["agents"]
    assert max(seen) >= 14 and rows[0]["mean"] == rows[1]["mean"]


def test_only_a_value_network_gives_values_even_of_a_forced_move():
    game = pyragym.make_game("tripeaks")
    views, keys = game.views(game.deal(range(200))), np.zeros(200, np.uint64)
    assert pyragym.make_agent("tips", game).decide_afresh(views, keys).values is None
    best = pyragym.make_agent("best", game)
    probabilities, values, _ = best.decide_afresh(views, keys)
    assert (probabilities.argmax(axis=1) == best.act(views, keys)).all()
    forced = values[game.masks(views).sum(axis=1) == 1].max(axis=1)
    assert len(set(forced)) > 5 and not values[~game.masks(views)].any()


@pytest.mark.parametrize(
    ("initial", "answer", "message"),
    [
        (np.zeros, lambda masks, memory: masks, r"must return \(probabilities, values, memory"),
        (np.zeros, lambda masks, memory: (masks[1:], None, memory), "of the shape"),
        (np.zeros, lambda masks, memory: (masks, None, None), "must return a memory"),
        (np.zeros, lambda masks, memory: (masks * np.nan, None, memory), "must be finite"),
        (np.zeros, lambda masks, memory: (masks * 99 - 1, None, memory), "not negative"),
        (range, lambda masks, memory: (masks, None, memory), "must be an array"),
    ],
)
def test_a_mistake_in_deciding_gets_a_clear_error(initial, answer, message):
    class Mistaken(Agent):
        initial_memory = staticmethod(initial)

        def decide(self, views, keys, memory):
            return answer(self.game.masks(views), memory)

    with pytest.raises(pyragym.UserError, match=message):
        pyragym.evaluate("tripeaks", Mistaken("mistaken", "tripeaks"), 3)


SUBCLASSES = """
import pyragym

class Nth(pyragym.agents.Agent):
    def __init__(self, name, game, last=False):
        super().__init__(name, game)
        self.last = last

    def act(self, views, keys):
        masks = self.game.masks(views)
        return masks.shape[1] - 1 - masks[:, ::-1].argmax(1) if self.last else masks.argmax(1)

class OwnName(Nth):
    def __init__(self, game):
        super().__init__("mine", game)

class Unfinished(pyragym.agents.Agent):
    pass
"""


def test_py_takes_a_subclass_of_agent_with_its_keywords(here):
    (here / "mine.py").write_text(SUBCLASSES)
    names = ["py:mine.py:Nth", "py:mine.py:OwnName", "py:mine.py:Nth:last=true"]
    rows = pyragym.evaluate("tripeaks", names, 20)["agents"]
    first = pyragym.evaluate("tripeaks", lambda view, rng: view.moves[0], 20)["agents"][0]
    assert [row["agent"] for row in rows] == names
    assert rows[0]["cards_left"] == rows[1]["cards_left"] == first["cards_left"]
    assert rows[2]["cards_left"] > first["cards_left"] + 5
    with pytest.raises(pyragym.AgentFailure, match=r"mine.py:Unfinished .* must have act"):
        pyragym.make_agent("py:mine.py:Unfinished", "tripeaks")
