"""What the agents know about TriPeaks and its relatives."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pyragym.agents.core.planning import OpenSolver
from pyragym.agents.updown import level_pruning, training
from pyragym.agents.updown.cards import read_cards
from pyragym.agents.updown.counting import hides_nothing, is_hopeless, is_level_hopeless
from pyragym.agents.updown.features import TIERS, levels, other_runs
from pyragym.agents.updown.features.countables import COUNTABLES
from pyragym.agents.updown.optimum import is_open, open_optimum, sizes
from pyragym.agents.updown.pruning import PRUNING, SIGHT
from pyragym.agents.updown.readable import ReadableView
from pyragym.agents.updown.tips import ADVICE, READINGS, WEIGHTS, settings_of, shortlist_by_tips
from pyragym.envs import updown
from pyragym.envs.games import make_game
from pyragym.envs.updown.options import NAMED_LEVELS
from pyragym.kit import Agents, Game, Planning, Shipped, Sizes, Tips, by_shortlist


def _idle_weights(game: Game) -> tuple[str, ...]:
    hides = [level.notation.layout.face_down != 0 for level in game.variants]
    if all(hides):
        return ("uncover.beneath_face_up",)
    return () if any(hides) else ("uncover.revealed", "uncover.beneath")


def _networks(game: Game) -> dict[str, str]:
    """Forced plays and the first waste card matter too little to need another network."""
    alike = (name for name in NAMED_LEVELS if _essentials(make_game(name)) == _essentials(game))
    return {"best": next(alike, "level")}


def _essentials(game: Game) -> list[Any]:
    _, level = game.rules
    return [level[name] for name in ("layout", "top", "stock", "wrap", "dead_king")]


TRIPEAKS = Agents(
    updown.TRIPEAKS,
    tips=Tips(
        ADVICE,
        by_shortlist(shortlist_by_tips, settings_of),
        lambda _game: WEIGHTS,
        READINGS,
        plain=("no-rush",),  # which is `greedy`
        idle_weights=_idle_weights,
    ),
    view=ReadableView,
    features=TIERS,
    cards=read_cards,
    countables=COUNTABLES,
    planning=Planning(
        pruning=PRUNING,
        is_hopeless=is_hopeless,
        search_nodes=850,
        sight=SIGHT,
        open_solver=OpenSolver(is_open, sizes, open_optimum),
    ),
    training=training.TRIPEAKS,
    shipped=Shipped(Path(__file__).parent, _networks),
)
LEVEL = replace(
    TRIPEAKS,
    family=updown.LEVEL,
    features=(levels.TIER, other_runs.TIER),
    planning=replace(
        TRIPEAKS.planning,
        pruning=level_pruning.PRUNING,
        is_hopeless=is_level_hopeless,
        search_nodes=550,  # a move costs more to judge here
        endgame_a_node=180_000,
        hides_nothing=hides_nothing,
    ),
    training=training.LEVEL,
)
GOLF = replace(
    LEVEL,
    family=updown.GOLF,
    # With the second tier of features, this keeps a game within a quarter of a second.
    planning=replace(LEVEL.planning, search_nodes=450),
    training=training.GOLF,
)
BLACK_HOLE = replace(
    LEVEL,
    family=updown.BLACK_HOLE,
    training=training.BLACK_HOLE,
    # With so many chains to trace, a game takes about a millisecond.
    deals=Sizes(evaluation=20_000, report=2000, explanation=500),
)
