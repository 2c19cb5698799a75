"""`view.sample`, and what can be done with a world."""

import copy
import itertools
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import pyragym
from pyragym.agents.built_in import named_agents
from pyragym.agents.custom.playouts import worlds_of
from pyragym.envs.compiled.jit import take_states
from support.decks import ALL_CARDS, start
from support.games import positions
from support.levels import GATES
from support.tables import act, table

GAMES = ["tripeaks", "tuts-tomb", GATES, "drinking-memory", "drinking-quick"]


def first_view(game, deal=0, **rules):
    env = pyragym.make_env(game, **rules).unwrapped
    env.reset(seed=0, options={"deal": deal})
    return env.view()


def story(world):
    """All that happens if every seat takes its first move."""
    world, seen = world.clone(), []
    while not world.over:
        seen.append(str(world))
        world.step(world.moves[0])
    return seen, str(world), world.payoffs


@pytest.mark.parametrize("name", GAMES)
def test_a_world_looks_like_its_view_and_varies_with_the_generator(name):
    game = pyragym.make_game(name)
    for view in worlds_of(game).read(game.views(positions(game, 2)))[::7]:
        world = view.sample(np.random.default_rng(0))
        assert (str(world.view()), world.moves, world.seat) == (str(view), view.moves, view.seat)
    view = first_view(name)
    assert story(view.sample(1)) == story(view.sample(np.random.default_rng(1)))
    assert story(view.sample(1)) != story(view.sample(2))


@pytest.mark.parametrize(
    ("name", "hidden"),
    [
        ("tripeaks", [*range(18), *range(29, 52)]),
        ("pyramid", range(29, 52)),
        (GATES, [0, 1, 2, 3, 4, 5, 7, 10, *range(18, 52)]),
        ("drinking-memory", [*range(4, 16), *range(17, 52)]),
    ],
)
def test_a_world_never_depends_on_the_true_hidden_cards(name, hidden):
    rng, stories, truths = np.random.default_rng(0), [], set()
    for _ in range(3):
        deck = np.array(ALL_CARDS)
        deck[hidden] = rng.permutation(deck[hidden])
        env = start(name, deck, **({"seat": 0} if "drinking" in str(name) else {}))
        stories.append(story(env.view().sample(5)))
        truths.add(env.deck)
    assert stories[0] == stories[1] == stories[2] and len(truths) == 3


def test_every_order_of_a_solitaires_unseen_cards_is_equally_likely():
    # Two cards lie face down and two are in the stock. The others have all been seen.
    env = start("? ?\no o", [*ALL_CARDS[:2], *ALL_CARDS[48:50], *ALL_CARDS[2:48], *ALL_CARDS[50:]])
    for _ in range(45):
        env.step(51)
    view, rng = env.view(), np.random.default_rng(0)
    states = np.frombuffer(
        b"".join(view.sample(rng)._bytes for _ in range(6000)), env.batch.states.dtype
    )
    counts = Counter(map(tuple, states["cards"][:, [0, 1, 50, 51]].tolist()))
    assert counts.keys() == set(itertools.permutations([4, 5, 54, 55]))
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_a_clone_or_a_copy_goes_its_own_way():
    world = first_view("tripeaks").sample(0)
    before, copies = (
        story(world),
        [world.clone(), copy.copy(world), pickle.loads(pickle.dumps(world))],
    )
    for other in copies:
        assert other.step("draw") is other and len(other.view().stock) == 22
    world.playout("tips", 0)
    assert story(world) == before and story(copies[0]) == story(copies[2]) != before


def test_a_step_takes_a_move_its_name_or_its_action():
    world = first_view("drinking-bluff").sample(0)
    move = world.moves[2]
    ways = [world.clone().step(way) for way in (move, move.name, move.action, np.int8(move.action))]
    assert {(str(each), each.seat) for each in ways} == {(str(ways[0]), move.target)}


@pytest.mark.parametrize("move", [0, 64, -1, 2**70, "drw", None, 1.0, True, [28]])
def test_an_illegal_step_is_refused_and_changes_nothing(move):
    world = first_view("tripeaks").sample(0)
    before = story(world)
    with pytest.raises(pyragym.UserError, match=r"is no legal move in this world.*legal: .*draw"):
        world.step(move)
    assert story(world) == before


def test_an_illegal_step_in_an_evaluation_comes_with_the_deal_and_the_position():
    def overrun(view, rng):
        world = view.sample(rng)
        while True:
            world.step("draw")

    with pytest.raises(
        pyragym.AgentFailure, match=r"(?s)no legal move.*on deal 7 of tripeaks.*stock 23"
    ):
        pyragym.evaluate("tripeaks", overrun, deal=7)


@pytest.mark.parametrize("objective", ["net", "sober", "titles"])
def test_payoffs_are_the_totals_of_the_whole_game(objective):
    env = table(["775K", "9234"], "79658K", objective=objective, mode="quick")
    totals = act(env, "give 1", "give 1")
    world = env.view().sample(0)
    assert world.payoffs == totals
    env.batch.states[:] = np.frombuffer(world._bytes, env.batch.states.dtype)
    while not world.over:
        totals = np.add(totals, act(env, world.moves[0].name))
        world.step(world.moves[0])
    assert world.payoffs == world.playout() == totals.tolist() and totals.any()
    assert (world.moves, world.view().phase) == ([], "over")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tripeaks-wrap", "drinking-memory", "drinking-small"])
@pytest.mark.filterwarnings("ignore:learned-tips was trained with")
def test_every_built_in_agent_plays_out_compiled_as_it_does_through_act(name):
    class ThroughAct(pyragym.agents.Agent):
        def __init__(self, agent):
            super().__init__("slow", agent.game)
            self.agent, self.sees_every_card = agent, agent.sees_every_card

        def act(self, views, keys):
            return self.agent.act(views, keys)

    view, results = first_view(name), set()
    for agent_name in sorted(set(named_agents(view.game)) - {"optimal"}):  # it takes seconds
        slow = ThroughAct(pyragym.make_agent(agent_name, name))
        for seed in range(2 if agent_name == "search" else 12):
            world = view.sample(seed)
            assert world.playout(agent_name, seed) == world.playout(slow, seed), agent_name
            results.add(tuple(world.playout(agent_name, seed)))
    assert len(results) > 1


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("tip", "did you mean 'tips'"),
        (print, "what make_agent returns"),
        (pyragym.make_agent("tips", "pyramid"), "made for pyramid"),
    ],
)
def test_a_playout_refuses_what_cannot_play(agent, message):
    with pytest.raises(pyragym.UserError, match=message):
        first_view("tripeaks").sample(0).playout(agent)


@pytest.mark.parametrize("name", ["pyramid-covering", "pyramid-redeal", "black-hole", GATES])
def test_the_listed_moves_are_the_envs_and_free_what_they_say(name):
    game = pyragym.make_game(name)
    states = positions(game, 40 if name == "black-hole" else 4, "greedy")
    views = game.views(states)
    for row, view in enumerate(worlds_of(game).read(views)):
        legal = np.flatnonzero(game.masks(take_states(views, np.array([row])))[0]).tolist()
        assert [(move.action, move.name) for move in view.moves] == [
            (action, game.family.action_name(views[row], action)) for action in legal
        ]
        for move in view.moves:
            after = view.sample(0).step(move).view()
            gone = [card for slot, card in view.layout.items() if slot not in after.layout]
            freed = {card.slot for card in after.free} - {card.slot for card in view.free}
            assert gone == [card for card in move.cards if card.slot is not None]
            assert move.frees == tuple(view.layout[slot] for slot in sorted(freed))
