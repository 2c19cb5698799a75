import re

import numpy as np
import pytest

import pyragym
from pyragym.agents.families import countables_for
from pyragym.agents.rulebooks.players import rules_agent, shipped_rules
from pyragym.agents.rulebooks.rules import MOST_RULES, Frequency, Points, instructions, sentences
from pyragym.envs.drinking.state import CALL, CLAIMING, FIRST_CLAIM, PASS, RESPONDING
from support.cli import ROOT
from support.games import keys, positions

REDEAL_HEADING = "| points | with `relaxed` | without |"
TABLE_RULES = [
    Points(habit="bluff", feature="their_calls", points=-1),
    Frequency(habit="bluff", at_least={}, frequency=0.25),
    Frequency(habit="call", at_least={"stake": 3, "they_hold": 1}, frequency=0.0),
    Frequency(habit="call", at_least={"stake": 3}, frequency=0.9),
    Frequency(habit="call", at_least={}, frequency=0.4),
]


def test_the_wording_of_rules():
    points = [Points(feature="is_draw", points=-5), Points(feature="run", points=2)]
    assert sentences(points, countables_for(pyragym.make_game("tripeaks"))) == [
        "Subtract 5 if the move is a draw.",
        "Add 2 for each card in the run.",
    ]
    assert sentences(TABLE_RULES, countables_for(pyragym.make_game("drinking-bluff"))) == [
        "Aim a bluff at the player who has called least often.",
        "Bluff 25% of the time.",
        "Never call if the stake is at least 3 sips, and they have shown this rank.",
        "Call 90% of the time if the stake is at least 3 sips.",
        "Otherwise, call 40% of the time.",
    ]


def test_points_against_drawing_play_as_greedy_does():
    game = pyragym.make_game("tripeaks")
    views = game.views(positions(game))
    rules = rules_agent("rules", game, [Points(feature="is_draw", points=-1)])
    chances = (
        a.decide_afresh(views, keys(len(views))).probabilities
        for a in (rules, pyragym.make_agent("greedy", game))
    )
    assert np.array_equal(*chances)


def test_a_table_plays_by_the_first_rule_that_fits_and_aims_by_points():
    game = pyragym.make_game("drinking-bluff")
    views = game.views(positions(game, 30))
    chances = (
        rules_agent("rules", game, TABLE_RULES).decide_afresh(views, keys(len(views))).probabilities
    )
    assert np.allclose(chances.sum(axis=1), 1) and not chances[~game.masks(views)].any()
    calls = set()
    for view, row in zip(views, chances, strict=True):
        rank = view.pyramid[view.flip] >> 2
        if view.phase == RESPONDING:
            assert row[CALL] == (
                0.4 if view.row < 3 else 0 if view.known_held[view.turn, rank] else 0.9
            )
            calls.add(row[CALL])
        elif view.phase == CLAIMING and rank not in view.pictures[view.seat] >> 2:
            theirs = view.calls[(view.seat + np.arange(1, 4)) % 4]
            fewest = theirs == theirs.min()
            assert row[FIRST_CLAIM:][:3] == pytest.approx(0.25 * fewest / fewest.sum())
            assert row[PASS] == pytest.approx(0.75)
    assert calls == {0, 0.4, 0.9}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "table", "deals", "least_gain"),
    [
        ("tripeaks", None, 5000, 0.01),
        ("pyramid", None, 100_000, 0),
        ("drinking-bluff", "mixed", 1000, 0),
    ],
)
def test_the_learned_tips_beat_the_tips_and_are_in_the_manual(preset, table, deals, least_gain):
    game = pyragym.make_game(preset)
    result = pyragym.evaluate(game, "learned-tips", deals, against=table, suite="validation")
    assert result["agents"][0]["difference_low"] > least_gain
    rules, countables = shipped_rules(game), countables_for(game)
    numbered = (f"{n}. {text}" for n, text in enumerate(sentences(rules, countables), 1))
    page = " ".join((ROOT / f"docs/games/{game.family.name}.md").read_text("utf-8").split())
    assert len(rules) <= MOST_RULES and " ".join([instructions(countables), *numbered]) in page


def test_the_learned_tips_give_notice_of_other_options_and_refuse_other_games():
    with pytest.warns(pyragym.RulesNotice, match="wrap"):
        pyragym.make_agent("learned-tips", "tripeaks-wrap")
    for preset in ("golf", "drinking-quick"):
        with pytest.raises(pyragym.UserError, match=f"learned-tips plays .*, not {preset}"):
            pyragym.make_agent("learned-tips", preset)


@pytest.mark.parametrize(("preset", "column"), [("pyramid-microsoft", 1), ("pyramid-redeal", 2)])
def test_with_redeals_they_keep_up_with_the_tips_and_are_in_the_manual(preset, column):
    game = pyragym.make_game(preset)
    assert pyragym.evaluate(game, "learned-tips", 10_000)["agents"][0]["difference_low"] > -0.01
    lines = (ROOT / "docs/games/pyramid.md").read_text("utf-8").lower().splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines[lines.index(REDEAL_HEADING) + 2 :]]
    phrase_of = {field.name: field.phrase for field in countables_for(game).features.fields}
    points = {phrase_of[rule.feature]: rule.points for rule in shipped_rules(game)}
    assert points == {
        re.sub("^if |^for each ", "", row[0]): int(row[column])
        for row in rows
        if row[column] != "-"
    }
