"""We override private methods of Numba. If it stopped calling one, nothing else would say so."""

import inspect
from unittest import mock

import numba
import pytest

from pyragym.envs.compiled import cache, linking
from pyragym.envs.compiled.jit import entry, kernel

OVERRIDES = [
    pytest.param(kind, name, id=name)
    for kind in (cache._CacheByName, linking._ForLinkingOnly)
    for name, member in vars(kind).items()
    if inspect.isfunction(member)
]


@pytest.mark.parametrize(("kind", "name"), OVERRIDES)
def test_numba_calls_each_override(kind, name, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    @kernel
    def twice(number):
        return 2 * number

    with mock.patch.object(kind, name, autospec=True, side_effect=getattr(kind, name)) as spy:
        assert entry(lambda number: twice(number))(21) == 42
    assert spy.called
