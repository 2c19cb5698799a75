import json

import pytest

from pyragym.envs.games import PRESETS
from support import golden


@pytest.mark.parametrize("preset", PRESETS)
def test_every_playthrough_is_as_recorded(preset):
    assert golden.record(preset) == json.loads((golden.FOLDER / f"{preset}.json").read_text())
