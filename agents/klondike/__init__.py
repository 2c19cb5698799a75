"""What the agents know about Klondike."""

from pathlib import Path
from typing import Any

from pyragym import kit
from pyragym.agents.klondike.countables import COUNTABLES
from pyragym.agents.klondike.features import POSITIONS
from pyragym.agents.klondike.planning import PLANNING
from pyragym.agents.klondike.readable import ReadableView
from pyragym.agents.klondike.tips import ADVICE, WEIGHT_TABLE, greedy_agent, shortlist_by_tips
from pyragym.envs.klondike import FAMILY


def _tip_weights(game: kit.Game) -> dict[str, float]:
    column = int(game.options["draw"] == 1) if game.options["spread_stock"] else 2
    return {name: row[column] for name, row in WEIGHT_TABLE.items()}


def _has_free_draws(game: kit.Game) -> bool:
    return bool(game.options["redeals"] == "unlimited")


def _networks(game: kit.Game) -> dict[str, str]:
    """With redeals counted it is another game, since a look through the stock has its price."""
    name = "draw-one" if game.options["draw"] == 1 else "draw-three"
    return {"best": name} if _has_free_draws(game) else {}


def _value_settings(game: kit.Game) -> dict[str, Any]:
    """With redeals counted, early wins are so rare that every game would be cut short as lost."""
    return {"encoding": 2} | ({} if _has_free_draws(game) else {"decided": 0.0})


KLONDIKE = kit.Agents(
    FAMILY,
    tips=kit.Tips(ADVICE, kit.by_shortlist(shortlist_by_tips), _tip_weights),
    scripted=lambda _: {"greedy": kit.Scripted(greedy_agent, "follows a fixed order of moves")},
    view=ReadableView,
    features=(COUNTABLES.features, POSITIONS),
    countables=COUNTABLES,
    planning=PLANNING,
    training=kit.Training(algo="value", value=_value_settings),
    shipped=kit.Shipped(Path(__file__).parent, _networks),
)
