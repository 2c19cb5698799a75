"""The drinking game's move features. A released version never changes, since weights name it."""

from pyragym.agents.drinking.features import v1

VERSIONS = (v1.FEATURES,)
