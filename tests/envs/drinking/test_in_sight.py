"""The observation `table`, in which a player sees each card of the hand once."""

import numpy as np
import pytest

import pyragym
from pyragym.envs.core.cards import card_name, rank_of
from pyragym.envs.drinking.state import FIRST_SHOW, SLOTS
from support.games import any_legal, keys, positions

RULES = [{}, {"replace_shown": True, "claims_per_card": 2, "players": 3, "recall": 0.7}]


def hand_in(env, observation):
    one_hot = env.game.encoding("table").split(observation)["hand"].reshape(SLOTS, -1)
    return {slot: int(rank) + 1 for slot, rank in np.argwhere(one_hot).tolist()}


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_a_hand_shows_at_the_first_turn_and_a_drawn_card_at_the_next(rules):
    env, rng = pyragym.aec_env(observation="table", **rules).unwrapped, np.random.default_rng(0)
    drawn = 0
    for seed in range(10):
        env.reset(seed=seed)
        due = {agent: set(range(SLOTS)) for agent in env.agents}
        while not env.terminations[agent := env.agent_selection]:
            seen, state = env.observe(agent), env.view(agent).state
            picture = state.pictures[state.seat]
            expected = {slot: rank_of(int(picture[slot])) for slot in due[agent]}
            assert hand_in(env, seen["observation"]) == expected
            env.step(action := any_legal(seen["action_mask"], rng))
            has_drawn = env.view(agent).state.reserve > state.reserve
            due[agent], drawn = {action - FIRST_SHOW} if has_drawn else set(), drawn + has_drawn
    assert (drawn > 20) == bool(rules)


def test_after_the_first_turn_no_field_and_no_mask_depends_on_a_hand():
    game = pyragym.make_game("drinking-bluff")
    states = positions(game, 5)
    states = states.take(np.flatnonzero(states["decided"] >> states["seat"] & 1))
    others = states.copy()
    for field in ("hands", "pictures", "received", "lacked"):
        others[field] = states[field][np.random.default_rng(0).permutation(len(states))]
    for name, is_same in (("table", True), ("float", False)):
        (seen, masks), (other, other_masks) = (
            game.observe(each, game.encoding(name)) for each in (states, others)
        )
        assert np.array_equal(seen, other) == is_same and np.array_equal(masks, other_masks)


@pytest.mark.parametrize("rules", [*RULES, {"mode": "quick", "players": 8}], ids=str)
def test_it_fits_its_space_and_holds_only_what_the_seat_may_know(rules):
    game = pyragym.make_game("drinking-bluff", **rules)
    states, table = positions(game, 5), game.encoding("table")
    seen, _ = game.observe(states, table)
    assert all(map(game.observation_space("table").contains, seen))
    worlds = game.resample(game.views(states), keys(len(states)))
    assert np.array_equal(seen, game.observe(worlds, table)[0])


def test_it_tells_this_flip_and_no_earlier_one():
    env = pyragym.aec_env(players=2, observation="table").unwrapped
    env.reset(seed=0)
    fields = lambda: env.game.encoding("table").split(env.last()[0]["observation"])  # noqa: E731
    card = env.view("player_0").hand[2]
    for action in (1, 9, FIRST_SHOW + 2):  # claim, call and show
        env.step(action)
    assert fields()["seat1.shown"] * 13 == pytest.approx([0, 0, card.rank, 0])
    assert fields()["seat1.targets"][0] == fields()["seat1.outcomes"][4:6].sum() == 1
    env.step(0)
    assert not any(fields()[f"seat0.{name}"].any() for name in ("shown", "targets", "outcomes"))
    assert fields()["seat0.given"] + fields()["seat0.drunk"] > 0


def test_a_prompt_names_the_hand_only_once():
    env = pyragym.TextEnv(pyragym.make_env("drinking-bluff", observation="table", seat=0))
    prompt, _ = env.reset(seed=0)
    hand = [card_name(card) for card in env.unwrapped.view().state.pictures[0]]
    assert all(name in prompt.partition("Position:")[2] for name in hand)
    prompt, *_ = env.step("pass")
    assert not any(name in prompt.partition("Position:")[2] for name in hand)


def test_a_critics_state_still_has_every_hand():
    table, usual = (pyragym.make_env("drinking-bluff", observation=o) for o in ("table", "float"))
    table.reset(seed=0), usual.reset(seed=0)
    assert np.array_equal(table.unwrapped.state(), usual.unwrapped.state())
