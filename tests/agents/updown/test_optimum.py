"""The exact optimum of fair play, where only the stock's order is unknown."""

import dataclasses
import functools
import itertools
import random

import numpy as np
import pytest

import pyragym
from pyragym.agents.core.limits import FAIR_LIMITS, Limits
from pyragym.agents.updown.optimum import open_optimum
from pyragym.envs.compiled.bits import bit_indices
from pyragym.eval.matches.play import turns_taken
from support.cli import CASES
from support.levels import level_of, random_layout

REFERENCE = [line.split("\t") for line in (CASES / "golf-optimum.txt").read_text().splitlines()]


def by_plain_recursion(position):
    """Each move's chance, from the rules as written and a list of the unnamed cards."""
    options, covers = position.game.options, position.game.notation.layout.covers.tolist()
    ranks = [card and card.rank for card in position.cards]

    def fits(rank, top):
        is_next = abs(rank - top) == 1 or (options["wrap"] and {rank, top} == {1, 13})
        return is_next and not (options["dead_king"] and top == 13)

    def moves(slots, top, pool, draws):
        chances = {
            slot: value(slots ^ 1 << slot, ranks[slot], pool, draws)
            for slot in bit_indices(slots)
            if not covers[slot] & slots and fits(ranks[slot], top)
        }
        if draws and not (chances and options["must_remove"]):
            chances[position.game.notation.first_draw] = draw(slots, pool, draws)
        return chances

    @functools.cache
    def draw(slots, pool, draws):
        after = [value(slots, r, pool[:i] + pool[i + 1 :], draws - 1) for i, r in enumerate(pool)]
        return sum(after) / len(after)

    @functools.cache
    def value(slots, top, pool, draws):
        return max(moves(slots, top, pool, draws).values(), default=0) if slots else 1

    pool = tuple(rank for rank in range(1, 14) for _ in range(4 - ranks.count(rank)))
    return moves(position.remaining, ranks[position.top], pool, len(position.stock))


def small_position(game, rng):
    """Up to seven cards are left, and up to ten are unnamed, though fewer may be in the stock."""
    whole = game.notation.position.of_view(game, game.deal([rng.randrange(10**6)])[0])
    covers, dealt, remaining = game.notation.layout.covers, game.notation.dealt, whole.remaining
    for _ in range(remaining.bit_count() - rng.randint(2, 7)):
        remaining ^= 1 << rng.choice(
            [s for s in bit_indices(remaining) if not covers[s] & remaining]
        )
    cursor = max(whole.cursor, dealt - rng.randint(3, 8))
    gone = [at for at in range(52) if not (remaining >> at & 1 or cursor - 1 <= at < dealt)]
    unnamed = {*range(cursor, dealt), *rng.sample(gone, rng.choice([0, 0, 2]))}
    cards = tuple(None if at in unnamed else card for at, card in enumerate(whole.cards))
    return dataclasses.replace(
        whole, cards=cards, remaining=remaining, cursor=cursor, top=cursor - 1
    )


def count_open_chances(position):
    """After checking each against plain recursion."""
    expected = by_plain_recursion(position)
    (found,) = open_optimum(position.game, position.view(), FAIR_LIMITS).chances
    assert found == pytest.approx([expected.get(action, 0) for action in range(len(found))], 1e-5)
    return sum(0 < chance < 1 for chance in expected.values())


@pytest.mark.parametrize("must_remove", [False, True])
@pytest.mark.parametrize("preset", ["golf", "golf-strict", "golf-wrap"])
def test_small_positions_of_golf_agree_with_plain_recursion(preset, must_remove):
    game, rng = pyragym.make_game(preset, must_remove=must_remove), random.Random(0)
    assert sum(count_open_chances(small_position(game, rng)) for _ in range(150)) > 20


def test_small_positions_of_any_open_level_agree_with_plain_recursion():
    rng = random.Random(1)
    levels = (level_of(random_layout(rng, 9, 45).replace("?", "o"), rng) for _ in range(300))
    assert sum(count_open_chances(small_position(level, rng)) for level in levels) > 50


@pytest.mark.parametrize("must_remove", [False, True])
def test_one_solve_values_every_later_turn_as_a_solve_from_that_turn_would(must_remove):
    game = pyragym.make_game("golf-wrap", must_remove=must_remove)
    turns = turns_taken(game, [pyragym.make_agent("tips", game)], np.arange(6), 0)
    chances = []
    for row in range(6):
        views = turns.views[(turns.rows == row) & (turns.views["moves"] >= 22)]
        together = open_optimum(game, views, FAIR_LIMITS).chances
        for turn in range(len(views)):
            (alone,) = open_optimum(game, views[turn : turn + 1], FAIR_LIMITS).chances
            assert together[turn] == pytest.approx(alone, 1e-5)
            chances.append(alone.max())
    assert sum(0 < chance < 1 for chance in chances) > 20


@pytest.mark.slow
@pytest.mark.parametrize("line", [0, 1, 6, 9])
def test_whole_deals_agree_with_another_program(line):
    deck, chance = REFERENCE[line]
    assert pyragym.solve("golf", deck=deck, fair=True).chance == pytest.approx(
        float(chance), abs=2e-6
    )


def test_a_stock_too_large_to_count_in_32_bits_is_valued_right():
    game = pyragym.make_game("o o o\n")
    found = pyragym.solve(game, deck="2 7 Q\nwaste: 7\nstock: 48", fair=True)
    assert found.chance == pytest.approx(1)
    short = pyragym.solve(
        pyragym.make_game("o\n", stock=2), deck="7\nwaste: 7\nstock: 2", fair=True
    )
    assert short.chance == pytest.approx(1 - 42 / 50 * 41 / 49)


def test_past_any_limit_it_gives_no_chances_and_within_them_always_the_same():
    game = pyragym.make_game("golf-wrap")
    turns = turns_taken(game, [pyragym.make_agent("tips", game)], np.arange(1), 0)
    view = turns.views[14:15]
    right = open_optimum(game, view, FAIR_LIMITS)
    limits = itertools.product([1, right.nodes // 2, right.nodes + 1], [1, 2, 4, 8, 16, 64, 256])
    found = [open_optimum(game, view, Limits(*each)).chances for each in limits]
    assert all(each is None for each in found[:14]) and found[14] is None and found[-1] is not None
    assert all(np.array_equal(each, right.chances) for each in found if each is not None)
