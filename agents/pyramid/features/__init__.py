"""Pyramid's move features. Saved weights name their version, so a released one never changes."""

from pyragym.agents.pyramid.features import v1, v2, v3, v4, v5

VERSIONS = (v1.FEATURES, v2.FEATURES, v3.FEATURES, v4.FEATURES, v5.FEATURES)
