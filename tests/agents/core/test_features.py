import hashlib

import pytest

import pyragym
from pyragym.agents.families import move_features
from pyragym.envs.games import PRESETS
from support.games import positions

# Saved weights depend on every bit. If one of these changes, add a version instead.
DIGESTS = {
    ("tripeaks", 1): "e6d3491552b57617",
    ("tripeaks", 2): "b173434e51db16eb",
    ("tripeaks", 3): "6af649b5deeed3ea",
    ("pyramid", 1): "e6f5786b06f1691e",
    ("pyramid", 2): "bf30a5169432be54",
    ("pyramid", 3): "bb69bc654c4b351b",
    ("drinking", 1): "11bb3f51e4f0f48d",
}


def games_of(family):
    return [game for game in map(pyragym.make_game, PRESETS) if game.family.name == family]


def digest_of(family, version):
    digest = hashlib.sha256()
    for game in games_of(family):
        # Random play seldom gets near a win.
        for agent in ("random", "greedy") if game.is_solitaire else ("random",):
            views = game.views(positions(game, agent=agent))
            digest.update(move_features(game, version).describe(views).features.tobytes())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("family", "version"), DIGESTS)
def test_a_released_version_keeps_its_values(family, version):
    assert digest_of(family, version) == DIGESTS[family, version]
