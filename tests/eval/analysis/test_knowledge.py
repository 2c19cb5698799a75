"""Advice is that of a player who knows the named cards, and no others."""

import dataclasses
import functools
import itertools
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

import pyragym
from pyragym.agents.core.limits import FAIR_LIMITS
from pyragym.agents.core.planning import Optimum
from pyragym.agents.planning.beliefs import Knowledge
from pyragym.agents.planning.exact import Exact, optimum
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.notation.position_text import read_position
from support.cli import CASES, ROOT, cli_json
from support.games import keys, positions, step

GAMES = [
    ("tripeaks-wrap", {}),
    ("golf-strict", {"must_remove": True}),
    ("golf", {}),
    ("pyramid-relaxed", {}),
    ("pyramid", {"redeals": 1, "open_stock": False}),
    ("pyramid-relaxed", {"redeals": 1, "draw": 3}),
]


def late_positions(game, count, unknown=4):
    """Each lacks the names of a few cards that are out of sight: face down, covered or gone."""
    states, rng = positions(game, 400, "tips"), random.Random(0)
    in_play = np.bitwise_count(states["remaining"])
    is_late = (in_play <= 12) if game.family.name == "pyramid" else (in_play <= 6)
    is_late &= (states["cursor"] >= 46) & (np.bitwise_count(states["legal"]) > 1)
    for row in rng.sample(np.flatnonzero(is_late).tolist(), count):
        whole = game.notation.position.of_view(game, states[row])
        playing = {*whole.layout, *whole.waste, *whole.stock}
        hidden = sorted(playing - set(whole.in_sight))
        unnamed = rng.sample(hidden, min(len(hidden), unknown - 1))
        unnamed += rng.sample(sorted(set(range(52)) - playing), unknown - len(unnamed))
        cards = tuple(None if place in unnamed else card for place, card in enumerate(whole.cards))
        yield dataclasses.replace(whole, cards=cards)


def every_world(position):
    """Each way to fill the unnamed places, in which Pyramid's gone cards pair off."""
    places = [place for place, card in enumerate(position.cards) if card is None]
    named = Counter(card.rank for card in position.cards if card)
    ranks = [rank for rank in range(1, 14) for _ in range(4 - named[rank])]
    for order in itertools.permutations(ranks):
        world = position.view()
        world["cards"][0, places] = [4 * rank for rank in order]
        gone = Counter(
            card >> 2 for at, card in enumerate(world[0].cards) if not position.remaining >> at & 1
        )
        if position.game.family.name != "pyramid" or all(
            gone[r] == gone[13 - r] for r in range(1, 7)
        ):
            yield world.tobytes()


def chances_by_brute_force(position):
    """The player keeps the set of worlds that agree with what they have seen."""
    game = position.game

    @functools.cache
    def play(world, action):
        states = np.frombuffer(bytearray(world), game.family.state_dtype)
        before = game.notation.position.of_view(game, states[0]) if is_pyramid else None
        step(game, states, [action])
        if is_pyramid:
            now = game.notation.position.of_view(game, states[0])
            shown = [*now.in_sight, *sorted(set(now.waste) - set(before.waste))]
        else:
            shown = bit_indices(game.solitaire.seen_places(states[0]) & ~gone_at_first)
        return states.tobytes(), tuple(states["cards"][0, shown] >> 2)

    def after(worlds, action):
        by_sight = defaultdict(list)
        for world in worlds:
            next_world, sight = play(world, action)
            by_sight[sight].append(next_world)
        return sum(len(alike) * value(tuple(alike)) for alike in by_sight.values()) / len(worlds)

    @functools.cache
    def value(worlds):
        state = np.frombuffer(worlds[0], game.family.state_dtype).view(np.recarray)[0]
        best = float(state.cards_left == 0)
        for action in bit_indices(state.legal):
            best = best if best == 1 else max(best, after(worlds, action))
        return best

    is_pyramid, worlds = game.family.name == "pyramid", tuple(every_world(position))
    gone_at_first = ((1 << position.cursor) - 1) & ~position.remaining
    return {action: after(worlds, action) for action in position.moves().names}


@pytest.mark.parametrize(("preset", "rules"), GAMES)
def test_with_few_cards_unknown_the_chances_are_those_of_brute_force(preset, rules):
    game, open_moves = pyragym.make_game(preset, **rules), 0
    for position in late_positions(game, 12):
        advice = pyragym.advise(game, str(position), samples=1)
        found = {move["action"]: move["chance"] for move in advice["moves"]}
        assert advice["exact"] and found == pytest.approx(chances_by_brute_force(position))
        open_moves += sum(0 < chance < 1 for chance in found.values())
    assert open_moves


@pytest.mark.parametrize(("preset", "rules"), GAMES)
def test_playouts_come_near_the_exact_chances_and_never_pass_them(preset, rules, monkeypatch):
    game = pyragym.make_game(preset, **rules)
    late = list(late_positions(game, 12, unknown=6))
    exact = [optimum(game, position, FAIR_LIMITS).chances[0] for position in late]
    monkeypatch.setattr(Exact, "solve", lambda *_: Optimum(None, 0))
    gaps = []
    for position, chances in zip(late, exact, strict=True):
        for move in pyragym.advise(game, position, samples=600)["moves"]:
            gaps.append(chances[move["action"]] - move["chance"])
    assert min(gaps) > -0.07 and np.mean(gaps) < 0.05


def test_a_win_that_needs_no_unknown_card_is_certain():
    advice = cli_json("advise", "tripeaks", CASES / "nearly-known.txt")
    assert advice["exact"] and [move["chance"] for move in advice["moves"]] == [1, 1]


@pytest.mark.parametrize("second", ["4", "8"])
def test_with_many_cards_unknown_later_moves_still_use_the_named_ones(second):
    # On the 6, only one of the two plays leaves a card that goes on the second of the stock.
    advice = pyragym.advise("o o\nstock: 13", f"5 7\nwaste: K\nstock: 6 {second} (13)", samples=200)
    assert not advice["exact"] and [move["chance"] for move in advice["moves"]] == [1]


@pytest.mark.parametrize("name", ["pyramid", "tripeaks"])
def test_the_player_sees_the_same_in_every_world_until_a_card_shows(name):
    text = (ROOT / f"examples/{name}-position.txt").read_text("utf-8")
    position = read_position(pyragym.make_game(name), text)
    worlds, knowledge = position.sample_worlds(50, 0), Knowledge(position.game, position)
    views = knowledge.views(worlds, knowledge.at_first.repeat(50), np.zeros_like(keys(50)))
    assert len({world.tobytes() for world in worlds["cards"]}) == 50
    for field in views.dtype.names:
        assert (views[field] == views[field][0]).all(), field
