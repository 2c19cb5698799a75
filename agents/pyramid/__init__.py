"""What the agents know about Pyramid."""

from pathlib import Path
from typing import Any

from pyragym.agents.pyramid.cards import read_cards
from pyragym.agents.pyramid.features import TIERS
from pyragym.agents.pyramid.features.countables import COUNTABLES
from pyragym.agents.pyramid.pairing import is_hopeless
from pyragym.agents.pyramid.planning import PRUNING, SIGHT
from pyragym.agents.pyramid.readable import ReadableView
from pyragym.agents.pyramid.tips import ADVICE, WEIGHT_TABLE, shortlist_by_tips
from pyragym.envs.pyramid import FAMILY
from pyragym.envs.pyramid.rules import DRAW
from pyragym.kit import Agents, Game, Planning, Shipped, Sizes, Tips, Training, by_shortlist


def _has_redeals(game: Game) -> bool:
    return bool(game.options["redeals"] != 0)


def _tip_weights(game: Game) -> dict[str, float]:
    column = game.options["relaxed"] + 2 * _has_redeals(game)
    return {name: row[column] for name, row in WEIGHT_TABLE.items()}


def _free_look(game: Game) -> int | None:
    is_free = game.options["redeals"] == "unlimited" and not game.options["must_remove"]
    return DRAW if is_free else None


def _networks(game: Game) -> dict[str, str]:
    return {"best": "pyramid-with-redeals" if _has_redeals(game) else "pyramid-one-pass"}


def _learned_on(game: Game) -> str:
    if not _has_redeals(game):
        return "pyramid"
    return "pyramid-microsoft" if game.options["relaxed"] else "pyramid-redeal"


_PPO = {"minutes": 10.0, "consolation": 0.3, "validations": 4, "validation_deals": 100_000}
_MLP = {
    "minutes": 3.0,
    "hidden": (128, 64),
    "gae_lambda": 0.9,
    "learning_rate": 2e-3,
    "entropy": 0.1,
    "final_entropy": 0.03,
    "consolation": 0.0,
    "shaping": 0.9,  # wins are far too rare to learn from
    "final_shaping": 0.9,
    "validations": 1,
}
_CARDS: dict[str, Any] = {
    "minutes": 8.0,
    "observation": "compact",
    "learning_rate": 7e-3,
    "gae_lambda": 0.85,
    "entropy": 0.04,
    "final_entropy": 0.005,
    "shaping": 0.3,
    "final_shaping": 0.0,
}


def _cards_settings(game: Game) -> dict[str, Any]:
    """In a single pass, wins are too rare to learn from by themselves."""
    by_card = {"shaping": 0.7, "final_shaping": 0.1, "value_weight": 20.0, "entropy": 0.03}
    return _CARDS if _has_redeals(game) else _CARDS | by_card


def _value_settings(game: Game) -> dict[str, Any]:
    if _has_redeals(game):
        return {
            "encoding": 4,
            "comparing_from": 1.0,  # never: here it takes four times as long, and gains nothing
            "solver_teaches": game.options["redeals"] != "unlimited",  # too slow with those
            "validation_deals": 5000,
        }
    return {
        "encoding": 4,
        "comparison_weight": 10.0,
        "comparing_batch_size": 1024,
        "closeness": 0.05,
        "decided": 0.001,
        "validation_deals": 50_000,  # as wins are rare
    }


PYRAMID = Agents(
    FAMILY,
    tips=Tips(ADVICE, by_shortlist(shortlist_by_tips), _tip_weights),
    view=ReadableView,
    features=TIERS,
    cards=read_cards,
    countables=COUNTABLES,
    planning=Planning(
        pruning=PRUNING,
        is_hopeless=is_hopeless,
        search_nodes=1000,
        value_error=0.06,
        comes_to_show_all=_has_redeals,
        free_look=_free_look,
        sight=SIGHT,
    ),
    training=Training(
        ppo=lambda _: _PPO, mlp=lambda _: _MLP, cards=_cards_settings, value=_value_settings
    ),
    shipped=Shipped(Path(__file__).parent, _networks, _learned_on),
    # At a win rate of 1%, an evaluation then has an interval of 0.04 points either way.
    deals=Sizes(evaluation=300_000, report=50_000, explanation=15_000),
)
