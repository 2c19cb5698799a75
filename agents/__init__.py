"""Players: the baselines, the tips, trained networks, and people's own."""

from typing import TYPE_CHECKING

import lazy_loader  # type: ignore[import-untyped]

from pyragym.agents.core.agent import Agent
from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.custom.heuristic import Heuristic
from pyragym.agents.registry import make_agent, search
from pyragym.agents.text.agent import TextAgent

__all__ = ["Agent", "BatchPolicy", "CardsPolicy", "Heuristic", "TextAgent", "make_agent", "search"]

if TYPE_CHECKING:
    from pyragym.agents.custom.cards_policy import CardsPolicy
else:  # it imports torch
    __getattr__, _, _ = lazy_loader.attach(__name__, None, {"custom.cards_policy": ["CardsPolicy"]})
