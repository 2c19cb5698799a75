"""What the agents know about the drinking game."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pyragym import kit
from pyragym.agents.core.family import Equilibrium, Habits, TableAnalysis
from pyragym.agents.drinking import odds, scripted, training
from pyragym.agents.drinking.cards import read_cards
from pyragym.agents.drinking.features.countables import COUNTABLES
from pyragym.agents.drinking.features.shown import TIERS
from pyragym.agents.drinking.readable import ReadableView
from pyragym.agents.drinking.response.search import LocalBestResponse, TablePlayouts
from pyragym.agents.drinking.tips import ADVICE, READINGS, WEIGHTS, play_by_tips, settings_of
from pyragym.agents.drinking.tracker import Tracker
from pyragym.agents.drinking.tree import public_tree
from pyragym.envs.drinking import FAMILY
from pyragym.envs.drinking.options import SOLVED, is_quick

_BLUFFERS = {
    "honest": "never bluffs, and never calls",
    "liar": "always bluffs",
    "caller": "always calls",
    "odds": "bluffs and calls by the odds",
}
_GIVERS = {
    "spread": "spreads the sips evenly",
    "pile-on": "picks on whoever has had the most",
    "retaliate": "gives back what it got",
}


def _tips_player(
    name: str, game: kit.Game, tips: kit.TipSelection, weights: Mapping[str, float]
) -> kit.Agent:
    return scripted.ScriptedAgent(name, game, play_by_tips, settings_of(tips, weights))


def _why_tips_are_useless(game: kit.Game) -> str | None:
    if is_quick(game.options):
        return "the tips are about bluffing, which quick mode lacks; use drinking-bluff"
    return None


def _scripted(game: kit.Game) -> dict[str, kit.Scripted]:
    """With open hands a bluffer plays at random, so the browser does not offer it."""
    quick = is_quick(game.options)
    styles = dict.fromkeys(_BLUFFERS, "") | _GIVERS if quick else _BLUFFERS
    players = {
        style: kit.Scripted(functools.partial(scripted.styled_agent, style), about)
        for style, about in styles.items()
    }
    players["mixed"] = kit.Scripted(
        scripted.MixedAgent, "" if quick else "has a secret style in each game"
    )
    if np.min(game.options.get("recall", 1)) < 1:
        players["tracker"] = kit.Scripted(Tracker, "works out where its cards have slipped")
    return players


def _networks(game: kit.Game) -> dict[str, str]:
    if game.preset in SOLVED:
        return {}
    if is_quick(game.options):
        return {"best": "drinking-quick"}
    return {"best": f"bluff-{game.options['objective']}", "solid": "solid"}


def _equilibrium(game: kit.Game) -> Equilibrium | None:
    from pyragym.agents.drinking.cfr import CfrAgent  # not before, as it is also run by -m

    if game.preset not in SOLVED:
        return None
    return Equilibrium(functools.partial(public_tree, game.preset), "cfr", CfrAgent)


def _local_best_responses(target: kit.Agent, base: kit.Agent) -> list[kit.Agent]:
    if is_quick(target.game.options):  # no hand is hidden
        return []
    if target.game.preset in SOLVED:  # a whole game is only a few claims
        return [LocalBestResponse(target, base, worlds=256, whole_game=True)]
    return [
        LocalBestResponse(target, base, worlds=256, whole_game=False),
        LocalBestResponse(target, base, worlds=64, whole_game=True),
    ]


def _open_spiel_game(game: kit.Game) -> Any:
    from pyragym.agents.drinking.open_spiel import spiel_game  # needs the extra

    return spiel_game(game)


def _habits(game: kit.Game) -> Habits | None:
    if is_quick(game.options):
        return None
    tables = game.blank_states(game.options["rows"])
    tables["row"] = range(1, len(tables) + 1)
    rates = {"bluff": odds.balanced_bluff_rate, "call": odds.balanced_call_rate}
    return Habits(
        "Bluffs and calls",
        "Claims among the turns without the rank, and calls among the claims faced, in the games "
        "above. The dashed line is the rate at which the other side is indifferent.",
        {habit: [min(rate(table), 1) for table in tables] for habit, rate in rates.items()},
    )


DRINKING = kit.Agents(
    FAMILY,
    tips=kit.Tips(
        ADVICE,
        _tips_player,
        lambda _game: WEIGHTS,
        READINGS,
        why_useless=_why_tips_are_useless,
        opponent="mixed",
    ),
    scripted=_scripted,
    simple_player="odds",
    view=ReadableView,
    features=TIERS,
    cards=read_cards,
    countables=COUNTABLES,
    analysis=TableAnalysis(
        _equilibrium, _local_best_responses, TablePlayouts, _open_spiel_game, _habits
    ),
    training=training.TRAINING,
    shipped=kit.Shipped(Path(__file__).parent, _networks),
    # In a study of the tips, eight players play each deal from every seat, and effects are large.
    deals=kit.Sizes(report=2000, tip_study=10_000, explanation=1000),
)
