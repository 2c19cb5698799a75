"""`agent.chances(view)`, and the views that envs give."""

import gymnasium as gym
import numpy as np
import pytest

import pyragym
from pyragym.agents import Agent, BatchPolicy
from support.decks import deck_with, start
from support.tables import act, table


@pytest.fixture
def view():
    """Either 5 fits."""
    return start("tripeaks", deck_with(dict(enumerate("55TTTTQQQQ4", 18)))).view()


def chances_of(agent, view):
    return list(pyragym.make_agent(agent, view.game).chances(view).values())


def test_the_chances_of_the_built_in_agents(view):
    assert pyragym.make_agent("greedy", "tripeaks").chances(view) == {
        "play 5c": 0.5,
        "play 5d": 0.5,
        "draw": 0,
    }
    assert chances_of("random", view) == [1 / 3] * 3
    for agent in ("best", "search"):
        assert sorted(chances_of(agent, view)) == [0, 0, 1]
    with pytest.raises(pyragym.UserError, match="needs every card"):
        chances_of("clairvoyant", view)
    with pytest.raises(pyragym.UserError, match="needs a view of pyramid"):
        pyragym.make_agent("tips", "pyramid").chances(view)


def test_the_chances_at_a_table_are_those_of_the_balanced_odds():
    env = table(["775K", "9234"], "97658K")
    act(env, "claim 1")
    assert chances_of("odds", env.view()) == pytest.approx([2 / 3, 1 / 3])
    assert chances_of("mixed", env.view()) == pytest.approx([2 / 3, 1 / 3])
    assert chances_of("caller", env.view()) == [0, 1]


def test_the_chances_of_peoples_own_agents(view):
    calls = []

    def stated(view, _rng):
        calls.append(view)
        return {view.moves[0]: 3, "draw": 1}

    class ByKey(Agent):
        def act(self, views, keys):
            return np.where(keys % 4 == 0, 18, 28)

    assert chances_of(stated, view) == [0.75, 0, 0.25] and len(calls) == 1
    assert chances_of(BatchPolicy(lambda _, masks: masks, "tripeaks"), view) == [1 / 3] * 3
    drawn = chances_of(lambda view, rng: rng.choice(view.moves[:2]), view)
    assert drawn == pytest.approx([0.5, 0.5, 0], abs=0.15)
    assert chances_of(ByKey("by key", "tripeaks"), view) == pytest.approx([0.25, 0, 0.75], abs=0.13)


def test_a_heuristics_generator_picks_moves_as_numpys_own_does():
    def check(view, rng):
        plain = np.random.Generator(np.random.PCG64(0))
        plain.bit_generator.state = rng.bit_generator.state
        for items in (view.moves, view.moves[:1], [1, 2, 3], view.moves):
            assert rng.choice(items) == plain.choice(items)
        assert rng.random() == plain.random() and len(rng.spawn(2)) == 2
        return rng.choice(view.moves, p=np.full(len(view.moves), 1 / len(view.moves)))

    assert pyragym.evaluate("tripeaks", check, 5)["agents"][0]["illegal_moves"] == 0


@pytest.mark.parametrize("name", ["pyramid", "drinking-bluff"])
def test_every_env_gives_the_view_that_a_heuristic_gets(name):
    seen, seat = [], {} if name == "pyramid" else {"seat": 0}
    pyragym.evaluate(name, lambda view, _rng: seen.append(view), deal=3)
    env = pyragym.make_env(name, **seat)
    envs = gym.make_vec(env.spec.id, 2, **seat)
    env.reset(options={"deal": 3}), envs.reset(options={"deal": [4, 3]})
    for view in (env.unwrapped.view(), envs.unwrapped.views()[1]):
        assert (type(view), str(view), view.moves) == (type(seen[0]), str(seen[0]), seen[0].moves)


def test_a_seat_that_waits_has_its_own_view_and_worlds():
    env = table(["775K", "9234"], "97658K")
    view = env.view("player_1")
    assert (view.seat, view.moves, [card.rank for card in view.hand]) == (1, [], [9, 2, 3, 4])
    world = view.sample(0)
    assert world.seat == 0 and [move.name for move in world.moves] == ["pass", "claim 1"]
    assert world.view(1).hand == view.hand and world.view().hand != env.view().hand
