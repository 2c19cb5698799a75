"""The move features. Saved weights name their version, so a released one never changes."""

from pyragym.agents.updown.features import levels_v1, v1, v2, v3

VERSIONS = (v1.FEATURES, v2.FEATURES, v3.FEATURES)  # TriPeaks'
LEVEL_VERSIONS = (levels_v1.FEATURES,)
