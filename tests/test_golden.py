import json

import pytest

from pyragym.envs.plug_ins import PRESETS
from support import golden
from support.games import SOLITAIRES


@pytest.mark.parametrize("preset", PRESETS)
def test_every_playthrough_is_as_recorded(preset):
    assert golden.record(preset) == json.loads((golden.FOLDER / f"{preset}.json").read_text())


@pytest.mark.parametrize("preset", SOLITAIRES)
def test_search_plays_as_recorded(preset):
    recorded = json.loads((golden.FOLDER / "search.json").read_text())
    assert golden.search_games(preset) == recorded[preset]
