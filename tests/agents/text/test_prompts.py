"""What a reader is told, and how its replies are read."""

import numpy as np
import pytest

import pyragym
from pyragym.agents.families import agents_for
from pyragym.agents.text.prompts import Prompter, move_names
from pyragym.agents.text.replies import read_move
from pyragym.envs.core.options import find_option
from pyragym.envs.plug_ins import PRESETS
from support.cli import ROOT
from support.games import positions
from support.tables import scramble_secrets

GAMES = {name: pyragym.make_game(name) for name in PRESETS} | {
    "levels": pyragym.random_levels(6),
    "full table": pyragym.make_game(
        "drinking-memory", players=8, claims_per_card=2, replace_shown=True, unit="points"
    ),
}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_move_is_read_back_from_its_name_however_it_is_dressed(game):
    for view in game.views(positions(game, 2))[::7]:
        prompt, names = Prompter(game, False).prompt(view), move_names(game, view)
        assert prompt.isascii() and len(set(names.values())) == len(names)
        for action, name in names.items():
            assert f"\n{name}\n" in prompt
            for reply in (name, f"Let me see: 5 are left.\nSo I will **{name.upper()}**.\n\n"):
                assert read_move(game, view, reply) == action


@pytest.mark.parametrize("preset", ["pyramid", "golf", "tripeaks", "drinking-bluff"])
def test_every_option_that_matters_changes_the_prompt(preset):
    def prompt(**changes):
        game = pyragym.make_game(preset, **changes)
        return Prompter(game, False).prompt(game.views(game.deal([1]))[0])

    usual = pyragym.make_game(preset)
    others = {"recall": [0.8], "stock": [5]}
    for name, value in usual.options.items():
        values = others.get(name) or find_option(usual.family.options, name).values
        for other in [each for each in values or (False, True) if each != value]:
            assert prompt(**{name: other}) != prompt(), (name, other)


@pytest.mark.parametrize("preset", ["pyramid", "tripeaks", "drinking-bluff"])
def test_the_tips_are_those_of_the_manual_and_come_only_when_asked_for(preset):
    game = pyragym.make_game(preset)
    view, agents = game.views(game.deal([1]))[0], agents_for(game)
    page = (ROOT / f"docs/games/{game.family.name}.md").read_text("utf-8")
    for tip in agents.tips.advice.values():
        assert tip in page and tip in Prompter(game, True).prompt(view)
        assert tip not in Prompter(game, False).prompt(view)


def test_a_table_is_told_from_its_first_flip_and_gives_no_secret_away():
    game = pyragym.make_game("drinking-memory", replace_shown=True)
    states = positions(game, 1)[-5:]
    twins = scramble_secrets(states, states["seat"], np.random.default_rng(0))
    for view, twin in zip(game.views(states), game.views(twins), strict=True):
        prompt = Prompter(game, False).prompt(view)
        assert prompt == Prompter(game, False).prompt(twin)
        history = prompt.partition("All that has happened")[2].partition("Legal moves")[0]
        assert history.count(" claims ") == view.claims.sum() > 8
        assert history.count(" passes") == view.passes.sum()


def test_quick_mode_tells_who_gave_to_whom():
    game = pyragym.make_game("drinking-quick")
    view = game.views(positions(game, 1))[-1]
    words = Prompter(game, False).prompt(view).replace(",", " ").split()
    told = sum(int(words[place + 1]) for place, word in enumerate(words) if word == "drinks")
    assert told == view.given.sum() > 0


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_prompt_says_how_many_cards_a_rank_has_and_how_to_answer(game):
    prompt = Prompter(game, False).prompt(game.views(game.deal([1]))[0])
    assert ("with 2 cards of each" if "copies" in game.options else "four of each rank") in prompt
    assert prompt.endswith("<answer></answer> tags.")
