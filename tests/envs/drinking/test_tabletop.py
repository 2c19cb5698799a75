"""The table as a screen shows it, with people who turn the cards themselves."""

import dataclasses

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import pyragym
from pyragym.envs.compiled.jit import copy_states
from pyragym.envs.drawing import NOBODY
from support.games import any_legal_each, step
from support.tables import act, pass_until, table, table_options

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal"]


def tabletop(game, state, turned=None):
    names = NAMES[: game.players]
    return game.family.prompts.tabletop(game.views(state)[0], None, NOBODY, names, turned)


def shown(env, turned=None):
    return tabletop(env.game, env.batch.states, turned)


def cards_in(top):
    scenes = [top.pyramid, *(player.hand for player in top.players)]
    return [sprite.card for scene in scenes for sprite in scene.sprites if sprite.card]


@settings(max_examples=20)
@given(table_options(), st.integers(0, 1000))
def test_the_table_before_a_flip_is_the_same_whatever_comes_after(options, deal):
    game, rng = pyragym.make_game("drinking-bluff", **options), np.random.default_rng(deal)
    state, before = game.deal([deal]), {}
    while True:
        for turned in range(state[0].flip + 1):
            top = dataclasses.asdict(tabletop(game, copy_states(state), turned))
            assert before.setdefault(turned, top) == top
        if not state[0].legal:
            break
        for _ in range(7):
            if state[0].legal:
                step(game, state, any_legal_each(game.masks(state), rng))
    assert all(not any(player["tally"].values()) for player in before[0]["players"])
    assert [before[turned]["turned"] for turned in before] == list(before)


def test_a_take_row_is_not_counted_until_its_card_is_turned():
    env = table(["775K", "9234"], "TTT79K", give_take=True)
    pass_until(env, 3)
    drunk = [[each.tally["drank"] for each in shown(env, n).players] for n in (3, 4, 5)]
    assert drunk == [[0, 0], [4, 0], [4, 2]]
    assert [len(cards_in(shown(env, turned))) for turned in (3, 4, 5, 6)] == [3, 4, 5, 6]
    assert shown(env, 5).question is None and shown(env, 6).question.seat == 0


def test_a_capped_split_has_both_figures_and_its_number_of_sips():
    env = table(["7752", "9234"], "TTTJJ7", mode="quick", cap=4)
    top = shown(env)
    assert top.flips[-1].events[0].text == "Ann holds 2 and hands out 6 → capped at 4"
    assert (top.question.count, [each.seat for each in top.question.choices]) == (4, [1])


def test_only_the_end_marks_bluffs_and_has_the_titles():
    env = table(["775K", "9234"], "T7JJJK")
    act(env, "claim 1", "drink", "pass", "claim 1", "call", "show 2", "claim 0", "call", "show 0")
    assert not any(event.mark for flip in shown(env).flips for event in flip.events)
    assert shown(env).titles is None
    pass_until(env, 6)
    top = shown(env)
    marks = [event.mark for flip in top.flips for event in flip.events if event.mark]
    assert marks == ["a bluff that worked", "had it, wrong slot", "a bluff that was caught"]
    assert {title.name: title.seats for title in top.titles} == {
        "Pyramid King": [0],
        "Heavy Hitter": [1],
        "Best Liar": [0],
        "Eagle Eye": [0, 1],
    }
    assert len(cards_in(top)) == 6 + 8 and len(cards_in(shown(env, 5))) == 5


def test_a_call_has_its_card_its_verdict_and_its_penalty():
    env = table(["775K", "9234"], "7TJJJK")
    act(env, "claim 1", "call", "show 1", "claim 0", "call", "show 0")
    proved, caught = (event.showdown for event in shown(env, 1).flips[-1].events)
    assert (proved.is_proved, proved.penalty) == (True, "Bob drinks 2")
    assert (caught.is_proved, caught.penalty) == (False, "Bob drinks 2")
    assert caught.text.startswith("Ann called, and Bob showed 9")
    assert [sprite.card for sprite in caught.card.sprites] == [env.batch.states[0].hands[1, 0]]


def test_the_floor_gives_each_seat_the_claims_that_it_will_have_in_its_turn():
    env = table(["775K", "9234", "A234"], "7TJJJK")
    offered = shown(env, 1).floor.questions
    for seat in range(3):
        top = shown(env, 1)
        assert [question.seat for question in top.floor.questions] == list(range(seat, 3))
        assert set(offered[seat].choices) == set(top.question.choices[1:])
        act(env, "pass")


def test_a_flip_is_called_quiet_only_once_it_is_settled_from_whatever_seat():
    env = table(["775K", "9234"], "T7JJJK")
    view = env.game.views(env.batch.states, seats=np.array([1]))[0]
    watched = env.game.family.prompts.tabletop(view, None, 1, NAMES[:2], None)
    assert (watched.flips[-1].remark, watched.mover, watched.question) == ("", 0, None)
    act(env, "pass", "pass")
    assert shown(env, 1).flips[-1].remark == "Nobody claimed it."
    assert [len(flip.events) for flip in shown(env).flips] == [2, 0]
    quick = table(["775K", "9234"], "T7JJJK", mode="quick")
    assert shown(quick, 1).flips[-1].remark == "Nobody has a match."


def test_a_name_that_runs_from_right_to_left_keeps_its_place_in_a_sentence():
    env = table(["775K", "9234"], "T7JJJK")
    act(env, "claim 1")
    view, names = env.game.views(env.batch.states)[0], ["דנה", "\u2069علي"]
    text = env.game.family.prompts.tabletop(view, None, NOBODY, names, 1).question.text
    assert text.startswith("\u2068علي\u2069, \u2068דנה\u2069 claims")
