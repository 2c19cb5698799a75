"""Hand-built positions of the drinking game."""

import numpy as np
import pytest

import pyragym
from pyragym.envs.drinking.state import CALL, PASS
from support.tables import act, fields, pass_until, table

TWO = ["775K", "9234"]


def test_the_worked_example():
    env = table(["775K", "9234", "9234"], "97658K", mode="quick")
    script = [(1, 0), (2, 0), (0, 1), (0, 2), (0, 2), (0, 2), (0, 2), (0, 2), (0, 2)]
    for giver, drinker in script:
        assert env.agent_selection == f"player_{giver}"
        rewards = act(env, f"give {drinker}")
    a, b, c = env.infos.values()
    assert [(seat["given"], seat["drunk"]) for seat in (a, b, c)] == [(7, 2), (1, 1), (1, 6)]
    assert a["pyramid_king"] and c["heavy_hitter"]
    assert rewards == [1, 0, -1]
    assert env.describe().endswith("Pyramid King: seat 0\nHeavy Hitter: seat 2")


def test_a_clipped_penalty_shows_both_figures_and_points_change_only_the_words():
    texts = []
    for unit in ("sips", "points"):
        env = table(TWO, "AAAA6666888JJ7Q", rows=5, unit=unit)
        pass_until(env, 13)
        assert act(env, "claim 1", "call", "show 0") == [6, -6]
        texts.append(env.describe())
    assert "seat 1 drinks 6 (8, capped at 6)" in texts[0]
    assert "seat 1 +6 points (8, capped at 6)" in texts[1]
    assert "drink" not in texts[1] and "drank" not in texts[1]


def test_only_the_shown_slot_counts_and_the_final_reveal_tells_all():
    env = table(TWO, "76688Q")
    assert act(env, "claim 1", "call", "show 2") == [-2, 2]
    assert act(env, "claim 0", "drink") == [-1, 1]
    assert "9c" not in env.describe() and "[" not in env.describe()
    pass_until(env, 6)
    reveal = env.describe()
    assert "7c 7d 5c Kc" in reveal and "9c 2c 3c 4c" in reveal
    assert "slot 2 is 5c: seat 0 drinks 2 [had it, wrong slot]" in reveal
    assert "seat 0 drinks 1 [a bluff that worked]" in reveal
    assert reveal.endswith("Best Liar: seat 1\nEagle Eye: seat 1")


def test_ties_share_a_title_and_a_count_of_zero_earns_none():
    env = table([*TWO, "AAJJ"], "76688Q", objective="titles")
    assert act(env, "claim 2", "drink", "claim 2", "drink") == [0, 0, 0]
    pass_until(env, 6)
    assert list(env.rewards.values()) == [0.5, 0.5, -1]
    assert not any(info["eagle_eye"] for info in env.infos.values())


@pytest.mark.parametrize("replace_shown", [False, True])
def test_a_second_claim_cannot_show_the_same_card(replace_shown):
    env = table(TWO, "76688Q" + "J", claims_per_card=2, replace_shown=replace_shown)
    act(env, "claim 1", "call", "show 0", "claim 1", "call")
    assert ("show 0" in env.legal_moves().values()) == replace_shown
    assert act(env, "show 1") == [2, -2]
    assert env.agent_selection == "player_1"


def test_only_the_owner_sees_a_replacement():
    env = table(TWO, "76688Q" + "J", replace_shown=True, observation="compact")
    act(env, "claim 1", "call", "show 0")
    assert fields(env, 0)["hand"].tolist() == [11, 7, 5, 13]
    theirs = fields(env, 1)
    assert not theirs["seat1.last_shown"].any() and not theirs["seat1.known_held"].any()
    assert theirs["discarded"][7 - 1] == 1


def test_a_take_row_makes_only_the_number_of_matches_public():
    env = table(TWO, "66876Q", give_take=True, observation="compact")
    pass_until(env, 2)
    assert act(env, "pass", "pass") == [-4, 0]
    seen = fields(env, 1)
    assert (seen["row"], seen["seat1.known_held"][7 - 1], seen["counted"][7 - 1]) == (3, 2, 1)
    assert not seen["seat1.last_shown"].any() and not seen["seat0.given"]


def test_the_public_history_is_counted_from_each_seat():
    env = table([*TWO, "AAJJ"], "76688Q", observation="compact")
    act(env, "pass", "claim 2", "call", "show 3")
    for observer, liar, caller in ((0, 1, 2), (1, 0, 1), (2, 2, 0)):
        seen = fields(env, observer)
        assert seen[f"seat{liar}.claimed"][7 - 1] == seen[f"seat{liar}.caught"][7 - 1] == 1
        assert seen[f"seat{liar}.last_shown"].tolist() == [0, 0, 0, 4]
        assert seen[f"seat{caller}.calls"] == seen[f"seat{caller}.calls_won"] == 1
        assert seen["seat2.seated"] and not seen["seat3.seated"]


def test_memory_slips_at_its_rate_for_each_seat():
    states = pyragym.make_game("drinking-bluff", recall=[1, 0.8, 0, 0.5]).deal(range(5000))
    moved = (states["hands"] != states["pictures"]).sum(axis=2)[:, :4]
    assert set(np.unique(moved)) == {0, 2}
    assert (moved > 0).mean(axis=0) == pytest.approx([0, 0.2, 1, 0.5], abs=0.025)


def test_a_slip_is_unseen_until_a_show_corrects_that_slot():
    env = table(["259K", "AA33"], "76688Q", recall=0, observation="compact")
    pass_until(env, 1)
    assert fields(env, 0)["hand"].tolist() == [2, 5, 9, 13]
    real = (env.batch.states[0].hands[0] // 4).tolist()
    slot = next(slot for slot in range(4) if real[slot] != [2, 5, 9, 13][slot])
    act(env, "claim 1", "call", f"show {slot}")
    picture = fields(env, 0)["hand"].tolist()
    assert picture[slot] == real[slot] and sorted(picture) == [2, 5, 9, 13]
    assert np.count_nonzero(np.array(picture) != [2, 5, 9, 13]) == 2


def test_a_seat_without_a_decision_gets_one_continue_with_its_rewards():
    env = table(TWO, "56688Q", mode="quick", objective="net")
    act(env, "give 1")
    assert (env.agent_selection, list(env.legal_moves().values())) == ("player_1", ["continue"])
    assert env.last()[1:3] == (-1, False)
    act(env, "continue")
    assert all(env.terminations.values())


@pytest.mark.parametrize(
    ("keywords", "cost"),
    [({}, -6 * 2 * 5), ({"claims_per_card": 2}, -6 * 3 * 5), ({"objective": "titles"}, -1)],
)
def test_an_illegal_action_costs_the_stated_bound(keywords, cost):
    env = table(TWO, "76688Q", **keywords)
    act(env, "pass", "pass", "claim 1")
    env.step(PASS)
    assert list(env.rewards.values()) == [0, cost]
    assert all(env.terminations.values())
    assert [info["illegal_action"] for info in env.infos.values()] == [False, True]


@pytest.mark.parametrize(
    ("action", "mode"), [(-1, "lose"), (22, "lose"), (0.0, "lose"), (CALL, "raise")]
)
def test_a_refused_action_leaves_the_game_as_it_was(action, mode):
    env = table(TWO, "76688Q", illegal_action=mode)
    act(env, "claim 1", "drink")
    before = env.batch.snapshot(), env.agent_selection, env.last()[1]
    with pytest.raises(pyragym.UserError, match="action"):
        env.step(action)
    assert (env.batch.snapshot(), env.agent_selection, env.last()[1]) == before


@pytest.mark.parametrize(
    ("game", "keywords", "message"),
    [
        ("drinking-bluff", {"players": 9}, "players cannot be 9; did you mean 8"),
        ("drinking-bluff", {"cap": 7}, "did you mean 6"),
        ("drinking-bluff", {"hand": 1}, "choices: 3, 4"),
        ("drinking-bluff", {"recall": 1.5}, "recall cannot be 1.5"),
        ("drinking-bluff", {"recall": float("nan")}, "recall cannot be nan"),
        ("drinking-bluff", {"recall": [1, "x", 1, 1]}, "recall cannot be 'x'"),
        ("drinking-bluff", {"recall": [1, 1]}, "2 values for 4 players"),
        ("drinking-quick", {"recall": 0.5}, "recall applies only in bluff mode"),
        ("drinking-quick", {"claims_per_card": 2}, "only in bluff mode"),
        ("drinking-bluff", {"mode": "quick", "replace_shown": True}, "only in bluff mode"),
        ("drinking-small", {"players": 3}, "fixed rules"),
        ("tripeaks", {}, "one player"),
    ],
)
def test_bad_options(game, keywords, message):
    with pytest.raises(pyragym.UserError, match=message):
        pyragym.aec_env(game, **keywords)
