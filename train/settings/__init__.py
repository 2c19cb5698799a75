"""The settings of a run. Each game's folder under agents/ changes some of their defaults."""

from pyragym.agents.core.family import LATEST, SNAPSHOT
from pyragym.train.settings.choosing import default_settings, default_value_settings, settings_for
from pyragym.train.settings.kinds import (
    CONSOLATION_ENDS,
    KINDS,
    AnySettings,
    Settings,
    ValueSettings,
    change_settings,
)

__all__ = [
    "CONSOLATION_ENDS",
    "KINDS",
    "LATEST",
    "SNAPSHOT",
    "AnySettings",
    "Settings",
    "ValueSettings",
    "change_settings",
    "default_settings",
    "default_value_settings",
    "settings_for",
]
