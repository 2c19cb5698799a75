import hashlib
import math

import numpy as np
import pytest

import pyragym
from pyragym.agents.core.features import (
    Axis,
    Feature,
    Group,
    MoveFeatures,
    capped_axis,
    record_dtype,
)
from pyragym.agents.families import move_features
from pyragym.envs.drinking.state import FIRST_CLAIM
from pyragym.envs.plug_ins import PRESETS
from pyragym.envs.pyramid import rules as pyramid
from support.decks import deck_with, play, start
from support.games import positions
from support.tables import act, table

# Saved weights depend on every bit. If one of these changes, add a tier instead.
DIGESTS = {
    ("tripeaks", 1): "e6d3491552b57617",
    ("tripeaks", 2): "b173434e51db16eb",
    ("tripeaks", 3): "6af649b5deeed3ea",
    ("golf", 1): "6a3319d0a5427fdc",
    ("golf", 2): "5d80c0fc40029d58",
    ("black-hole", 1): "0673f812f400b1bf",
    ("level", 1): "26448da22a6b0024",
    ("level", 2): "b2f6caee5682959c",
    ("pyramid", 1): "e6f5786b06f1691e",
    ("pyramid", 2): "bf30a5169432be54",
    ("pyramid", 3): "bb69bc654c4b351b",
    ("pyramid", 4): "55473b4803bcc4f5",
    ("drinking", 1): "11bb3f51e4f0f48d",
    ("drinking", 2): "12005ce217fa2d6a",
}


def games_of(family):
    return [game for game in map(pyragym.make_game, PRESETS) if game.family.name == family]


def digest_of(family, version):
    digest = hashlib.sha256()
    for game in games_of(family):
        if game.preset in ("golf-strict", "drinking-medium"):  # the digests are older
            continue
        # Random play seldom gets near a win.
        for agent in ("random", "greedy") if game.is_solitaire else ("random",):
            views = game.views(positions(game, agent=agent))
            digest.update(move_features(game, version).describe(views).features.tobytes())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("family", "version"), DIGESTS)
def test_a_released_version_keeps_its_values(family, version):
    assert digest_of(family, version) == DIGESTS[family, version]


@pytest.mark.parametrize(("family", "version"), DIGESTS)
def test_every_index_has_its_own_phrase(family, version):
    features = move_features(games_of(family)[0], version)
    assert len(set(features.phrases())) == len(features.phrases()) == features.size


def test_phrases_are_in_the_order_of_the_row():
    axes = (Axis("suit", ("red", "black")), capped_axis("pips", 1, 2))
    fields = (Group("mine", "my hand", (Feature("size", "size"),)), Feature("cards", "cards", axes))
    assert MoveFeatures("test", fields, write=None).phrases() == [
        "my hand: size",
        "cards (suit: red; pips: 1)",
        "cards (suit: red; pips: 2 or more)",
        "cards (suit: black; pips: 1)",
        "cards (suit: black; pips: 2 or more)",
    ]


def described(env, version, action):
    """A move's features by name, and the phrases of those that are not zero."""
    features = move_features(env.game, version)
    moves = features.describe(env.game.views(env.batch.states))
    (row,) = moves.features[moves.actions == action]
    phrases = features.phrases()
    return row.view(record_dtype(features.fields))[0], {phrases[i] for i in np.flatnonzero(row)}


def test_a_tripeaks_play():
    # The 5 goes on the 4. The 6 can follow, and turns up the card beneath the two of them.
    env = start("tripeaks", deck_with(dict(enumerate("56TTTTQQQQ4", 18))))
    out, phrases = described(env, 3, 18)
    assert (out["is_draw"], out["turning"], out["layout_cards"]) == (0, 0, 27 / 8)
    assert (out["run_length"], out["run_turns"]) == (1 / 2, 1 / 2)
    # Six cards lie under two of a rank, one under a ten and a queen, and one under a ten alone.
    assert out["face_down_cards"][2, :, 2].tolist() == [6, 0, 1, 0, 1]
    assert (
        "the best run (length: 1; cards that it turns: 1; cards that the move turns: 0)" in phrases
    )
    sides = "3 or more unseen and nothing face up within two ranks on one side, "
    sides += "3 or more unseen and a card two away face up on the other"
    assert (
        f"ranks face up after the best run (neighbours: {sides}; cards face up: 2 or more)"
        in phrases
    )


def test_a_play_on_a_level_reads_the_same_wherever_its_cards_lie():
    # The 5 goes on the 4, and frees the 6. That run leaves a 9 on a face-down card.
    left = start("o ?\no o", deck_with(dict(enumerate("6K594"))), stock=3)
    out, phrases = described(left, 1, 2)
    assert (out["run_length"], out["layout_size"][2], out["stock_size"][3]) == (1 / 3, 1, 1)
    assert out["share_in_play"] == pytest.approx(4 / 48)
    assert "face-down or newly turned cards (depth: 1; cards beneath: 0)" in phrases
    right = start("?     o\n o   o", deck_with(dict(enumerate("K6954"))), stock=3)
    assert described(right, 1, 3)[0] == out


def test_a_level_describes_three_ends_of_a_run():
    # The 5 goes on a 4. The run can then stop, go on to the 6 and the 7, or turn off to a 4.
    deck = deck_with(dict(enumerate("567K44")))
    env = start("o o o o o\n", deck, stock=3)
    out, _ = described(env, 2, 0)
    ends = out["at_once"], out["other_way"], out
    assert [3 * end["known_cards"].sum() for end in ends] == pytest.approx([4, 3, 2])
    # After a draw no run goes on, and with no stock none may stop.
    draw, _ = described(env, 2, env.game.notation.first_draw)
    no_stock, _ = described(start("o o o o o\n", deck, stock=0), 2, 0)
    for out in (draw, no_stock):
        assert out["known_cards"].any() and not out["at_once"]["known_cards"].any()


def test_a_pyramid_king_and_draw():
    # One 7 is free, and the other three are at the bottom of the stock. The stock card is a 6.
    env = start("pyramid", deck_with({21: "K", 22: "7", 28: "6", 49: "7", 50: "7", 51: "7"}))
    out, _ = described(env, 3, pyramid.FIRST_KING)
    assert (out["removes_king"], out["pyramid_cards"], out["stock_size"][24]) == (1, 27 / 8, 1)
    out, phrases = described(env, 3, pyramid.DRAW)
    assert (out["is_draw"], out["shows_card"], out["waste_cards"]) == (1, 1, 1 / 4)
    assert np.argwhere(out["waste_order"]).tolist() == [[0, 0, 2]]
    assert out["chance_of_waste_pair"] == pytest.approx(4 * 3 / 23)
    assert "the stock's size (cards: 23)" in phrases


def test_a_known_stock_is_played_out():
    # Deal 3 can be won. Near the end of its solution, any sensible play wins it.
    env = pyragym.make_env("pyramid-microsoft").unwrapped
    env.reset(options={"deal": 3})
    first, _ = described(env, 4, pyramid.DRAW)
    assert (first["knows_stock"], first["at_once"]["cleared"], first["is_deadlocked"]) == (0, 0, 0)
    play(env, *["draw"] * 24, "redeal")
    *solution, last_but_one, _ = pyragym.solve(env, shortest=True).actions
    for action in solution:
        env.step(action)
    out, _ = described(env, 4, last_but_one)
    assert (out["knows_stock"], out["at_once"]["wins"].sum()) == (1, 2)
    assert out["at_once"]["cleared"] == out["pyramid_cards"] > 0
    assert not out["at_once"]["leaves"].any()


def test_a_claim_against_a_player_who_passed():
    env = table(["775K", "9234", "9234"], "97658K", recall=0.75)
    act(env, "pass")
    out, phrases = described(env, 1, FIRST_CLAIM + 1)
    assert (out["forgetfulness"], out["held"], out["seat_order"]) == (1, 1, 1 / 2)
    assert (out["my_story"]["passed"], out["their_story"]["passed"]) == (0, 1)
    assert phrases >= {
        "the move (kind: true claim)",
        "this rank (cards that I cannot place: 2)",
        "the other player's hand: passed on this rank before",
    }


def test_the_chance_of_a_claim_counts_the_cards_and_remembers_a_pass():
    env = table(["775K", "9234"], "96958K")
    out, _ = described(env, 2, FIRST_CLAIM)
    unknown = 1 - math.comb(44, 4) / math.comb(47, 4)  # three nines among the cards I cannot see
    assert out["their_hand"]["chance"] == pytest.approx(2 * unknown)
    act(env, "pass", "pass", "pass", "pass")
    out, _ = described(env, 2, FIRST_CLAIM)
    assert out["their_hand"]["chance"] < 0.2 * unknown and out["their_hand"]["evidence"] < 0


def test_the_chance_of_a_proof_falls_as_cards_may_have_slipped():
    env = table(["259", "AA3"], "69688Q", recall=0.7)
    act(env, "pass", "pass")
    out, _ = described(env, 2, FIRST_CLAIM)
    assert out["chance_of_proof"] == pytest.approx(2 * (0.8 * 0.8 + 2 * 0.1 * 0.1))
