"""The settings of a run. Each game's folder under agents/ changes some of their defaults."""

from pyragym.train.settings.kinds import Settings, ValueSettings

__all__ = ["Settings", "ValueSettings"]
