"""`view.sample(rng, count=N)`."""

import pickle

import numpy as np
import pytest

import pyragym
from support.games import any_legal_each
from support.levels import GATES


def first_view(game):
    env = pyragym.make_env(game).unwrapped
    env.reset(seed=0, options={"deal": 0})
    return env.view()


@pytest.mark.parametrize(
    "game", ["tripeaks", "pyramid-microsoft", GATES, "drinking-memory"], ids=str
)
def test_a_batch_plays_as_its_worlds_would_one_by_one(game):
    view, rng = first_view(game), np.random.default_rng(0)
    worlds = view.sample(rng, count=6)
    singles = [worlds[row] for row in range(len(worlds))]
    assert all(str(world.view(view.seat)) == str(view) for world in singles)
    assert len({world.states().tobytes() for world in singles}) == 6
    while not worlds.over.all():
        actions, observations = any_legal_each(worlds.masks, rng), worlds.observe("compact")
        for row, world in enumerate(singles):
            assert (world.over, world.seat) == (worlds.over[row], worlds.seats[row])
            if not world.over:
                seen, masks = view.game.observe(
                    world.view().repeated(1), view.game.encoding("compact")
                )
                assert np.array_equal(seen[0], observations[row])
                assert np.array_equal(masks[0], worlds.masks[row])
                world.step(actions[row])
        assert worlds.step(actions) is worlds
    assert worlds.payoffs.tolist() == [world.payoffs for world in singles]


def test_rows_and_clones_are_copies():
    worlds = first_view("tripeaks").sample(0, count=4)
    before = worlds.observe()
    for other in (worlds[[0, 0, 3]], worlds[1:], worlds[~worlds.over], worlds.clone()):
        other.step(np.full(len(other), 28))
    assert np.array_equal(worlds.observe(), before) and len(worlds[worlds.over].step([])) == 0
    assert np.array_equal(
        pickle.loads(pickle.dumps(worlds)).observe("moves"), worlds.observe("moves")
    )


@pytest.mark.parametrize("actions", [[28, 0], [28, -1], [28, 92], [28], [28.0, 28.0], 28], ids=str)
def test_a_bad_action_changes_no_world(actions):
    worlds = first_view("tripeaks").sample(0, count=2)
    before = worlds.observe()
    with pytest.raises(pyragym.UserError, match=r"not legal in world 1|need 2 whole numbers"):
        worlds.step(actions)
    assert np.array_equal(worlds.observe(), before)


def test_solve_takes_a_world_and_leaves_it_as_it_is():
    worlds, verdicts = first_view("tripeaks").sample(0, count=20), set()
    for world in (worlds[row] for row in range(20)):
        solution = pyragym.solve(world)
        for action in solution.actions:
            world.step(action)
        assert world.payoffs == [solution.solvable]
        verdicts.add(solution.solvable)
    assert verdicts == {True, False}
