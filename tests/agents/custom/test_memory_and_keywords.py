import functools
import threading

import numpy as np
import pytest

import pyragym
from pyragym.agents.core.keywords import read_keywords
from pyragym.eval.matches import play
from support.cli import cli_error, cli_json
from support.games import any_legal_each


class Diary:
    """Checks that it is shown one seat's game, from its start and in order."""

    made = 0

    def __init__(self, patience=3):
        Diary.made += 1
        self.patience, self.turns, self.flips, self.seat = patience, 0, [], None

    def __call__(self, view, rng):
        if hasattr(view, "flips"):
            assert view.flips[: len(self.flips)] == self.flips and self.seat in (None, view.seat)
            assert self.flips or len(view.flips) == 1
            self.flips, self.seat = view.flips, view.seat
        else:
            assert self.turns == len(view.waste) - 1
        self.turns += 1
        return view.moves[-1 if self.turns % self.patience == 0 else 0]


def test_a_class_is_built_anew_for_each_game_and_seat():
    Diary.made = 0
    agent = pyragym.make_agent(Diary, "drinking-bluff", players=3)
    for _ in range(2):
        pyragym.evaluate(agent.game, agent, 5, against=agent, baseline=agent)
    assert Diary.made == 2 * 5 * 3 * 3


def test_an_opponent_forgets_a_game_that_a_reset_cuts_short():
    agent, rng = pyragym.make_agent(Diary, "drinking-bluff"), np.random.default_rng(0)
    envs, before = pyragym.make_sb3_vec("drinking-bluff", 3, opponents=agent), Diary.made
    for steps in (5, 9, 120):
        envs.seed(0), envs.reset()
        for _ in range(steps):
            envs.step(any_legal_each(envs.action_masks(), rng))
    assert Diary.made - before > 3 * 3 * 3  # and each has checked what it was shown


class Counter:
    """Plays by the number of its turns. No copy can be made of it."""

    fails = False

    def __init__(self):
        self.turns, self.lock = 0, threading.Lock()

    def __call__(self, view, rng):
        self.turns += 1 + rng.integers(3)
        if Counter.fails and view.seat == 2:
            raise ValueError
        return view.moves[self.turns % len(view.moves)]


def rewards_of_steps(env, steps):
    return [env.step(env.action_masks().argmax())[1] for _ in range(steps)]


def test_a_snapshot_and_a_failed_step_both_rewind_an_opponents_memory(monkeypatch):
    env = pyragym.make_env("drinking-bluff", opponents=Counter, seat=0).unwrapped
    env.reset(seed=0), rewards_of_steps(env, 4)
    snapshot, expected = env.get_state(), rewards_of_steps(env, 10)
    env.set_state(snapshot)
    with monkeypatch.context() as patch, pytest.raises(pyragym.AgentFailure):
        patch.setattr(Counter, "fails", True)
        env.step(env.action_masks().argmax())
    assert rewards_of_steps(env, 10) == expected and any(expected)
    env.set_state(snapshot)
    assert rewards_of_steps(env, 10) == expected


def test_a_class_cannot_be_asked_without_its_memory():
    agent = pyragym.make_agent(Diary, "tripeaks")
    with pytest.raises(pyragym.UserError, match="act has no memory"):
        agent.act(agent.game.views(agent.game.deal([0])), np.zeros(1, np.uint64))


def test_a_class_gives_the_same_results_in_any_batches(monkeypatch):
    def cards_left():
        return pyragym.evaluate("tripeaks", Diary, 40)["agents"][0]["cards_left"]

    whole = cards_left()
    monkeypatch.setattr(play, "CHUNK", 7)
    assert cards_left() == whole


OWN_FILE = """
def nth(view, rng, n=0, *, label="x"):
    return view.moves[min(n, len(view.moves) - 1)]

class Every:
    def __init__(self, period=2):
        self.period, self.turns = period, 0

    def __call__(self, view, rng):
        self.turns += 1
        return rng.choice(view.moves) if self.turns % self.period == 0 else view.moves[0]

def needs(view, rng, depth):
    return None

def plain(view, rng):
    return None

class Mute:
    pass

def make_policy(game, last=False):
    return lambda _, masks: masks.cumsum(1).argmax(1) if last else masks.argmax(1)
"""


@pytest.fixture
def mine(here):
    (here / "mine.py").write_text(OWN_FILE)


def test_keywords_follow_an_agents_name(mine):
    names = [
        "py:mine.py:nth",
        "py:mine.py:nth:n=0,label=a b",
        "policy:mine.py:make_policy",
        "py:mine.py:Every:period=1000",
        "py:mine.py:nth:label=C:\\x.py:n=9",
        "policy:mine.py:make_policy:last=true",
    ]
    rows = cli_json("eval", "tripeaks", *names, "--deals", 20)["agents"]
    left = [row["cards_left"] for row in rows]
    assert [row["agent"] for row in rows] == names
    assert left[:4] == [left[0]] * 4 and left[4] == left[5] > left[0]


@pytest.mark.slow
def test_a_class_with_keywords_scores_the_same_on_processes(mine):
    arguments = ("eval", "tripeaks", "py:mine.py:Every:period=5", "--deals", 600, "--workers")
    one, two = (cli_json(*arguments, workers)["agents"][0] for workers in (1, 2))
    assert one["cards_left"] == two["cards_left"] and one["wins"] == two["wins"] > 0


def test_a_value_is_a_literal_or_else_text():
    assert read_keywords(
        "a=1,b=-2.5e1:c=TRUE, d=[1, 2],e=(3,4),f=deep,g='5',h=None,i=__import__('os')"
    ) == {
        "a": 1,
        "b": -25.0,
        "c": True,
        "d": [1, 2],
        "e": (3, 4),
        "f": "deep",
        "g": "5",
        "h": None,
        "i": "__import__('os')",
    }


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("py:mine.py:Every:peroid=2", "unknown keyword of Every: 'peroid'; did you mean 'period'?"),
        ("py:mine.py:nth:rng=2", "(choices: n, label)"),
        ("py:mine.py:plain:n=2", "plain takes no keyword"),
        ("py:mine.py:nth:n", "write a keyword as NAME=VALUE"),
        ("py:mine.py:nth:n=1,n=2", "given twice"),
        ("py:mine.py:nth:n=0,5", "could be a number or a pair"),
        ("py:mine.py:needs", "needs a value for depth"),
        ("py:mine.py:Mute", "needs a method __call__"),
        ("tips:spare.start=1", "did you mean 'spare.starts'"),
        ("tips:spare.starts=-1", "from 0 to 1000"),
        ("tips:spare.starts=nan", "from 0 to 1000"),
    ],
)
def test_a_mistake_in_a_keyword_gets_one_line(agent, message, mine):
    assert message in cli_error("eval", "tripeaks", agent)


def test_the_weights_of_the_tips_are_keywords_too():
    agents = [
        "tips:-spare",
        "tips:spare=second,spare.starts=0,spare.carries=0",
        "tips:spare.starts=5",
    ]
    rows = pyragym.evaluate("tripeaks", agents, 300)["agents"]
    assert rows[0]["cards_left"] == rows[1]["cards_left"] != rows[2]["cards_left"]
    assert rows[2]["difference"] == 0


def test_a_partial_is_named_for_its_keywords_and_a_dict_gives_labels(here):
    partials = [functools.partial(Diary, patience=n) for n in (2, 9)]
    named = pyragym.evaluate("tripeaks", partials, 20)["agents"]
    assert [row["agent"] for row in named] == ["Diary:patience=2", "Diary:patience=9"]
    labels = dict(zip(("hasty", "calm"), partials, strict=True))
    result = pyragym.evaluate("tripeaks", labels, 20, baseline="calm", per_deal="deals.csv")
    assert [(row["agent"], row["cards_left"]) for row in result["agents"]] == [
        ("hasty", named[0]["cards_left"]),
        ("calm", named[1]["cards_left"]),
    ]
    assert result["baseline"] == result["agents"][1]
    assert (here / "deals.csv").read_text().startswith("deal,hasty,calm\n")
    with pytest.raises(pyragym.UserError, match="did you mean 'patience'"):
        pyragym.make_agent(functools.partial(Diary, patients=1), "tripeaks")
